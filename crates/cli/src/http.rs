//! Just enough HTTP to take one JSON document from a browser extension, and none from a web page.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use httparse::{EMPTY_HEADER, Request};

const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 100;
const MAX_BODY_MIB: usize = 16;
const PATIENCE: Duration = Duration::from_secs(5);
const LOCAL_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub(crate) const OK: &str = "200 OK";
pub(crate) const BAD_REQUEST: &str = "400 Bad Request";
pub(crate) const SERVER_ERROR: &str = "500 Internal Server Error";
const FORBIDDEN: &str = "403 Forbidden";
const TOO_LARGE: &str = "413 Content Too Large";

pub(crate) struct Refusal {
    pub status: &'static str,
    pub reason: String,
}

fn refuse<T>(status: &'static str, reason: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { status, reason: reason.into() })
}

/// One request and its response, within one deadline.
pub(crate) struct Exchange {
    stream: TcpStream,
    deadline: Instant,
}

impl Exchange {
    pub(crate) fn new(stream: TcpStream) -> Self {
        Self { stream, deadline: Instant::now() + PATIENCE }
    }

    /// `None` if nothing came, as on a connection that a browser opens ahead of need.
    pub(crate) fn body(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        let mut bytes = Vec::new();
        let mut piece = [0; 8 << 10];
        let (start, length) = loop {
            match self.read(&mut piece) {
                Ok(count @ 1..) => bytes.extend(&piece[..count]),
                _ if bytes.is_empty() => return Ok(None),
                _ => return refuse(BAD_REQUEST, "it is incomplete"),
            }
            let mut headers = [EMPTY_HEADER; MAX_HEADERS];
            let mut request = Request::new(&mut headers);
            match request.parse(&bytes) {
                Ok(httparse::Status::Complete(start)) => break (start, admitted_length(&request)?),
                Ok(_) if bytes.len() > MAX_HEAD_BYTES => {
                    return refuse(TOO_LARGE, "its headers are too long");
                }
                Ok(_) => {}
                Err(error) => return refuse(BAD_REQUEST, format!("it is not HTTP: {error}")),
            }
        };

        let mut body = Vec::new();
        match bytes[start..].chain(&mut *self).take(length as u64).read_to_end(&mut body) {
            Ok(count) if count == length => Ok(Some(body)),
            _ => refuse(BAD_REQUEST, "it is incomplete"),
        }
    }

    pub(crate) fn respond(mut self, status: &str, text: &str) {
        let head = "Content-Type: text/plain; charset=utf-8\r\nX-Content-Type-Options: nosniff\r\nConnection: close";
        let response =
            format!("HTTP/1.1 {status}\r\n{head}\r\nContent-Length: {}\r\n\r\n{text}", text.len());
        let _ = self.stream.set_write_timeout(Some(PATIENCE));
        let _ = self.stream.write_all(response.as_bytes());
        // Closing with unread bytes resets the connection, and the client would miss the response.
        let _ = self.stream.shutdown(Shutdown::Write);
        let _ = io::copy(&mut self, &mut io::sink());
    }
}

impl Read for Exchange {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is an error, as is wanted here.
        self.stream
            .set_read_timeout(Some(self.deadline.saturating_duration_since(Instant::now())))?;
        self.stream.read(buffer)
    }
}

/// A page can send JSON to another origin only after a preflight request, which gets no consent
/// here. One whose own name leads to this machine needs none, but shows that name as the host.
fn admitted_length(request: &Request) -> Result<usize, Refusal> {
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(found.value).to_lowercase())
    };
    let is_extension =
        |origin: &str| EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme));
    if let Some(origin) = header("origin").filter(|origin| !is_extension(origin)) {
        return refuse(FORBIDDEN, format!("it comes from a web page ({origin})"));
    }

    let host = header("host").unwrap_or_default();
    let without_port = host.rsplit_once(':').map_or(&*host, |(name, _)| name);
    if !LOCAL_HOSTS.contains(&without_port) && !LOCAL_HOSTS.contains(&&*host) {
        return refuse(FORBIDDEN, "it is not addressed to localhost");
    }
    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "it is no POST");
    }

    let media_type = header("content-type").unwrap_or_default();
    if media_type.split(';').next().map(str::trim) != Some("application/json") {
        return refuse("415 Unsupported Media Type", "its type is not application/json");
    }

    match header("content-length").and_then(|length| length.trim().parse::<usize>().ok()) {
        Some(length) if length <= MAX_BODY_MIB << 20 => Ok(length),
        Some(_) => refuse(TOO_LARGE, format!("it is larger than {MAX_BODY_MIB} MiB")),
        None => refuse("411 Length Required", "it states no length"),
    }
}
