//! `BitConverter`, and hashes of bytes.

use md5::Digest;

use crate::prelude::*;
use crate::values::list::{byte_array, bytes};
use crate::values::number::Overflow;

/// A hash algorithm, which is known by the name of its type.
const HASH: &[Member] = &[row("static HashAlgorithm Create(); void new();", |a| {
    Ok(Record::library(a.owner, &[], []))
})];

pub const TYPES: &[Type] = &[
    Type::new(
        "System",
        "class BitConverter",
        &[
            row(
                "static string ToString(byte[] value, int startIndex = 0, int length = 0);",
                |a| {
                    let bytes = bytes(a.call, a.required(0)?)?;
                    ok(bytes[a.range(1, bytes.len())?]
                        .iter()
                        .map(|byte| format!("{byte:02X}"))
                        .collect::<Vec<_>>()
                        .join("-"))
                },
            ),
            row("static byte[] GetBytes(dynamic value);", |a| {
                match a.number(0)? {
                    Number::Integer(kind, value) => {
                        Ok(byte_array(&value.to_le_bytes()[..kind.bits() as usize / 8]))
                    }
                    Number::Single(value) => Ok(byte_array(&value.to_le_bytes())),
                    Number::Double(value) => Ok(byte_array(&value.to_le_bytes())),
                    Number::Decimal(_) => Err(a.no_overload()),
                }
            }),
            row(
                "static short ToInt16(byte[] value, int startIndex); \
                 static int ToInt32(byte[] value, int startIndex); \
                 static uint ToUInt32(byte[] value, int startIndex); \
                 static long ToInt64(byte[] value, int startIndex); \
                 static ulong ToUInt64(byte[] value, int startIndex);",
                |a| {
                    let (kind, bytes) = (
                        Kind::named(a.name.trim_start_matches("To")).unwrap_or(Kind::Int32),
                        bytes(a.call, a.required(0)?)?,
                    );
                    let own = bytes[a.size(1, bytes.len())?..]
                        .get(..kind.bits() as usize / 8)
                        .ok_or_else(|| exception::argument("The array is not long enough."))?;
                    ok(kind.fit(
                        own.iter()
                            .rfold(0, |all, &byte| all << 8 | i128::from(byte)),
                        Overflow::Wraps,
                    )?)
                },
            ),
        ],
    ),
    Type::new(
        "System.Security.Cryptography",
        "class HashAlgorithm : IDisposable",
        &[row("byte[] ComputeHash(byte[] buffer);", |a| {
            let bytes = bytes(a.call, a.required(0)?)?;
            Ok(match a.owner {
                name if name.starts_with("MD5") => byte_array(&md5::Md5::digest(bytes)),
                name if name.starts_with("SHA256") => byte_array(&sha2::Sha256::digest(bytes)),
                name if name.starts_with("SHA512") => byte_array(&sha2::Sha512::digest(bytes)),
                _ => byte_array(&sha1_smol::Sha1::from(bytes).digest().bytes()),
            })
        })],
    ),
    Type::new(
        "System.Security.Cryptography",
        "class MD5 : HashAlgorithm",
        HASH,
    ),
    Type::new(
        "System.Security.Cryptography",
        "class MD5CryptoServiceProvider : MD5",
        HASH,
    ),
    Type::new(
        "System.Security.Cryptography",
        "class SHA1 : HashAlgorithm",
        HASH,
    ),
    Type::new(
        "System.Security.Cryptography",
        "class SHA1Managed : SHA1",
        HASH,
    ),
    Type::new(
        "System.Security.Cryptography",
        "class SHA256 : HashAlgorithm",
        HASH,
    ),
    Type::new(
        "System.Security.Cryptography",
        "class SHA256Managed : SHA256",
        HASH,
    ),
    Type::new(
        "System.Security.Cryptography",
        "class SHA1CryptoServiceProvider : SHA1",
        HASH,
    ),
    Type::new(
        "System.Security.Cryptography",
        "class SHA512 : HashAlgorithm",
        HASH,
    ),
];
