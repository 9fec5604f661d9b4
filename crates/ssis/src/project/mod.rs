//! Projects, and the other places that packages are written to.

mod archive;
mod edit;
mod existing;
mod files;
mod home;
mod manifest;
mod protection;
mod visual_studio;

pub use archive::compress;
pub use existing::ExistingProject;
pub use files::write;
pub use home::{Home, Member, Place};
pub use protection::Protection;
