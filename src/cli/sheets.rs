pub(crate) fn draw(_: &content::baked::Folder, _: &std::path::Path) -> Result<usize, String> {
    Ok(0)
}
