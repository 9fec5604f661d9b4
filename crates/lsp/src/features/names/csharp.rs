pub fn declaration(_: &str) -> Option<&'static str> {
    None
}
pub fn members(_: &str, _: &str) -> Option<&'static str> {
    None
}
pub fn type_names() -> Vec<&'static str> {
    Vec::new()
}
pub fn member_names(_: &str) -> Vec<&'static str> {
    Vec::new()
}
