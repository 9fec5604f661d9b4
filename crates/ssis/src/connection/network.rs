//! FTP, HTTP and SMTP connections.

use bscript_model::Word;

use super::{Connection, Manager, Properties, text};
use crate::context::Context;
use crate::element::Element;
use crate::secret;
use crate::setting::{self, Setting, flag, number};
use crate::xml::Xml;

pub const FTP: Manager = Manager {
    elements: &[Word::FtpConnection],
    creation_name: |_| "FTP".into(),
    write: write_ftp,
};
pub const HTTP: Manager = Manager {
    elements: &[Word::HttpConnection],
    creation_name: |_| "HTTP".into(),
    write: write_http,
};

pub const SMTP: Manager = Manager {
    elements: &[Word::SmtpConnection],
    creation_name: |_| "SMTP".into(),
    write: write_smtp,
};

const FTP_SETTINGS: &[Setting] = &[
    setting::text(Word::UserName, "DTS:ServerUserName"),
    number(Word::ServerPort, "DTS:ServerPort").unless("21"),
    number(Word::ChunkSize, "DTS:ChunkSize").unless("1"),
    number(Word::Retries, "DTS:Retries").unless("5"),
    number(Word::Timeout, "DTS:TimeOut").unless("60"),
    flag(Word::UsePassiveMode, "DTS:UsePassiveMode"),
];

const HTTP_SETTINGS: &[Setting] = &[
    setting::text(Word::UserName, "DTS:ServerUserName"),
    setting::text(Word::Domain, "DTS:ServerDomain"),
    number(Word::ChunkSize, "DTS:ChunkSize").unless("1"),
    number(Word::Timeout, "DTS:TimeOut").unless("30"),
];

fn write_ftp<'a>(cx: &Context<'a>, connection: &Connection<'a>, xml: &mut Xml) -> Properties {
    let element = connection.element;
    let server = secret::address(cx, element, Word::ServerName);
    let string = format!("{server}:{}", element.number(Word::ServerPort));
    xml.open("DTS:ConnectionManager")
        .attr("DTS:ConnectionString", &string);
    xml.open("DTS:FtpConnection")
        .attr_if(!server.is_empty(), "DTS:ServerName", &server);
    setting::write(cx, element, FTP_SETTINGS, xml);
    write_password(cx, element, xml);
    xml.close().close();
    vec![
        ("ConnectionString", text(string)),
        ("ServerName", text(server)),
        ("ServerPassword", None),
        ("ServerUserName", text(element.text(Word::UserName))),
    ]
}

fn write_http<'a>(cx: &Context<'a>, connection: &Connection<'a>, xml: &mut Xml) -> Properties {
    let (element, url) = (
        connection.element,
        secret::address(cx, connection.element, Word::ServerUrl),
    );
    let user = element.text(Word::UserName);
    xml.open("DTS:ConnectionManager")
        .attr("DTS:ConnectionString", &url);
    xml.open("DTS:HttpConnection")
        .attr("DTS:ServerURL", &url)
        .attr_if(!user.is_empty(), "DTS:UseServerCredentials", "True");
    setting::write(cx, element, HTTP_SETTINGS, xml);
    write_password(cx, element, xml);
    xml.close().close();
    vec![
        ("ConnectionString", text(url)),
        ("ServerPassword", None),
        ("ServerUserName", text(user)),
    ]
}

fn write_password(cx: &Context, connection: Element, xml: &mut Xml) {
    match connection.text(Word::Password) {
        "" => {}
        password if cx.options.keep_passwords => {
            xml.open("DTS:Property")
                .attr("DTS:Name", "ServerPassword")
                .attr("Sensitive", 1)
                .text(password)
                .close();
        }
        _ => secret::password_left_out(connection, Word::Password, "ServerPassword"),
    }
}

fn write_smtp<'a>(_: &Context<'a>, connection: &Connection<'a>, xml: &mut Xml) -> Properties {
    let element = connection.element;
    let flag = |attribute| {
        if element.flag(attribute) {
            "True"
        } else {
            "False"
        }
    };
    let server = element.text(Word::SmtpServer);
    let string = format!(
        "SmtpServer={server};UseWindowsAuthentication={};EnableSsl={};",
        flag(Word::UseWindowsAuthentication),
        flag(Word::EnableSsl)
    );
    xml.open("SmtpConnectionManager")
        .attr("ConnectionString", &string)
        .close();
    vec![
        ("ConnectionString", text(string)),
        ("SmtpServer", text(server)),
    ]
}
