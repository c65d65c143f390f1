mod bytes;
mod identity;
mod motion;
