//! The messages between the runner and a launcher: the scratch folder comes first, and then one
//! `Reply` answers each `Start`.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::launch::Launch;

const DESCRIPTOR_SPACE: usize = rustix::cmsg_space!(ScmRights(5));

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    /// Comes with the standard input and output, and for a fork server its pipes and any trace file.
    Start(Box<Launch>),
    /// Ignored if the program has ended meanwhile.
    Stop,
}

pub(crate) fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd],
) -> io::Result<()> {
    let body = postcard::to_stdvec(message).map_err(io::Error::other)?;
    let frame = [&(body.len() as u32).to_ne_bytes()[..], &body].concat();
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let sent = retry_on_intr(|| {
        sendmsg(socket, &[IoSlice::new(&frame)], &mut attached, SendFlags::empty())
    })?;
    socket.write_all(&frame[sent..])
}

pub(crate) fn receive<T: DeserializeOwned>(
    mut socket: &UnixStream,
) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut attached, RecvFlags::empty())
    })?;

    let mut descriptors = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }

    descriptors.iter().try_for_each(|descriptor| fcntl_setfd(descriptor, FdFlags::CLOEXEC))?;
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, descriptors))
}
