//! FTP, HTTP and SMTP connections.

use super::{Connection, Manager, Properties, text};
use crate::context::Context;
use crate::element::Element;
use crate::secret;
use crate::setting::{self, Setting, flag, number};
use crate::xml::Xml;

pub const FTP: Manager = Manager {
    elements: &["FtpConnection"],
    creation_name: |_| "FTP".into(),
    write: write_ftp,
};
pub const HTTP: Manager = Manager {
    elements: &["HttpConnection"],
    creation_name: |_| "HTTP".into(),
    write: write_http,
};

pub const SMTP: Manager = Manager {
    elements: &["SmtpConnection"],
    creation_name: |_| "SMTP".into(),
    write: write_smtp,
};

const FTP_SETTINGS: &[Setting] = &[
    setting::text("ServerName", "DTS:ServerName"),
    setting::text("UserName", "DTS:ServerUserName"),
    number("ServerPort", "DTS:ServerPort").unless("21"),
    number("ChunkSize", "DTS:ChunkSize").unless("1"),
    number("Retries", "DTS:Retries").unless("5"),
    number("Timeout", "DTS:TimeOut").unless("60"),
    flag("UsePassiveMode", "DTS:UsePassiveMode"),
];

const HTTP_SETTINGS: &[Setting] = &[
    setting::text("UserName", "DTS:ServerUserName"),
    setting::text("Domain", "DTS:ServerDomain"),
    number("ChunkSize", "DTS:ChunkSize").unless("1"),
    number("Timeout", "DTS:TimeOut").unless("30"),
];

fn write_ftp<'a>(cx: &Context<'a>, connection: &Connection<'a>, xml: &mut Xml) -> Properties {
    let element = connection.element;
    let string = format!(
        "{}:{}",
        element.text("ServerName"),
        element.number("ServerPort")
    );
    xml.open("DTS:ConnectionManager")
        .attr("DTS:ConnectionString", &string);
    setting::write(cx, element, FTP_SETTINGS, xml.open("DTS:FtpConnection"));
    write_password(cx, element, xml);
    xml.close().close();
    vec![
        ("ConnectionString", text(string)),
        ("ServerName", text(element.text("ServerName"))),
        ("ServerPassword", None),
        ("ServerUserName", text(element.text("UserName"))),
    ]
}

fn write_http<'a>(cx: &Context<'a>, connection: &Connection<'a>, xml: &mut Xml) -> Properties {
    let (element, url) = (
        connection.element,
        secret::address(cx, connection.element, "ServerUrl"),
    );
    let user = element.text("UserName");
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
    match connection.text("Password") {
        "" => {}
        password if cx.options.keep_passwords => {
            xml.open("DTS:Property")
                .attr("DTS:Name", "ServerPassword")
                .attr("Sensitive", 1)
                .text(password)
                .close();
        }
        _ => secret::password_left_out(connection, "Password", "ServerPassword"),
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
    let server = element.text("SmtpServer");
    let string = format!(
        "SmtpServer={server};UseWindowsAuthentication={};EnableSsl={};",
        flag("UseWindowsAuthentication"),
        flag("EnableSsl")
    );
    xml.open("SmtpConnectionManager")
        .attr("ConnectionString", &string)
        .close();
    vec![
        ("ConnectionString", text(string)),
        ("SmtpServer", text(server)),
    ]
}
