//! Connection strings, and the hiding of their passwords.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(target) = bscript::metadata::Connection::new(text, "".as_ref()).target() {
        std::hint::black_box((target.server(), target.database(), target.secrets().count()));
    }
    for is_odbc in [false, true] {
        let _ = bscript::metadata::connection_pairs(text, is_odbc);
    }
    bscript::redact(text);
});
