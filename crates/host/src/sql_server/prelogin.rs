//! Optional encryption, as Microsoft's clients do it: whatever the server answers decides.
//!
//! tiberius must be told the level before it asks, and fails on a server that has no TLS. Trying
//! again without TLS would also drop it for a server that has. So the question ([MS-TDS] 2.2.6.5)
//! is asked here, and tiberius is then handed the answer as if it had asked.

use std::io::{self, Cursor};
use std::pin::Pin;
use std::task::{Context, Poll};

use futures_util::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tiberius::EncryptionLevel;
use tokio::net::TcpStream;
use tokio_util::compat::{Compat, TokioAsyncReadCompatExt};

const HEADER_BYTES: usize = 8;
const RESULT: u8 = 4;
const PRELOGIN: u8 = 0x12;
const ENCRYPTION: u8 = 1;
const TERMINATOR: u8 = 0xFF;

/// A socket, which may have had its first exchange already.
pub(super) struct Transport {
    socket: Compat<TcpStream>,
    /// The server's answer. While some is unread, what is written is the question, and is dropped.
    answer: Cursor<Vec<u8>>,
}

impl Transport {
    pub fn new(socket: TcpStream) -> Self {
        Self {
            socket: socket.compat(),
            answer: Cursor::default(),
        }
    }

    /// Offers to encrypt everything or only the login, and gives the level that the server settles on.
    pub async fn offer(
        &mut self,
        encrypts_all: bool,
        has_token: bool,
    ) -> io::Result<EncryptionLevel> {
        self.socket
            .write_all(&question(encrypts_all, has_token))
            .await?;
        let mut answer = vec![0; HEADER_BYTES];
        self.socket.read_exact(&mut answer).await?;
        let not_tds = || io::Error::other("what answers there is no SQL Server");
        if !matches!(answer[0], RESULT | PRELOGIN) {
            return Err(not_tds());
        }
        answer.resize(
            usize::from(u16::from_be_bytes([answer[2], answer[3]])).max(HEADER_BYTES),
            0,
        );
        self.socket.read_exact(&mut answer[HEADER_BYTES..]).await?;
        let payload = &answer[HEADER_BYTES..];
        let mut options = payload
            .chunks_exact(5)
            .take_while(|option| option[0] != TERMINATOR);
        let offset = options
            .find(|option| option[0] == ENCRYPTION)
            .map(|option| u16::from_be_bytes([option[1], option[2]]));
        let level = match offset
            .and_then(|offset| payload.get(usize::from(offset)))
            .ok_or_else(not_tds)?
        {
            0 => EncryptionLevel::Off,
            2 => EncryptionLevel::NotSupported,
            _ => EncryptionLevel::Required,
        };
        self.answer = Cursor::new(answer);
        Ok(level)
    }

    fn is_replaying(&self) -> bool {
        self.answer.position() < self.answer.get_ref().len() as u64
    }
}

fn question(encrypts_all: bool, has_token: bool) -> Vec<u8> {
    // Version, encryption, no instance, thread, no MARS, and federated login if there is a token.
    let all: [(u8, &[u8]); 6] = [
        (0, &[11, 0, 0, 0, 0, 0]),
        (ENCRYPTION, &[encrypts_all.into()]),
        (2, &[0]),
        (3, &[0; 4]),
        (4, &[0]),
        (6, &[1]),
    ];
    let options = &all[..all.len() - usize::from(!has_token)];
    let mut packet = vec![PRELOGIN, 1, 0, 0, 0, 0, 1, 0];
    let mut offset = options.len() * 5 + 1;
    for (option, data) in options {
        packet.extend([*option, 0, offset as u8, 0, data.len() as u8]);
        offset += data.len();
    }
    packet.push(TERMINATOR);
    packet.extend(options.iter().flat_map(|(_, data)| *data));
    packet[3] = packet.len() as u8;
    packet
}

impl AsyncRead for Transport {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        if self.is_replaying() {
            return Poll::Ready(io::Read::read(&mut self.answer, buffer));
        }
        Pin::new(&mut self.socket).poll_read(context, buffer)
    }
}

impl AsyncWrite for Transport {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if self.is_replaying() {
            return Poll::Ready(Ok(bytes.len()));
        }
        Pin::new(&mut self.socket).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_close(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_close(context)
    }
}
