//! The machine's proxy and certificates, which are set for a whole process.

use std::{env, ffi::OsStr, process::Command};

use super::{servers::*, *};

const CDN_VARIABLE: &str = "STREAM_TEST_CDN";
const SIZES: [usize; 2] = [300_000, 1000];

#[test]
#[ignore = "the other tests here run it, in a process of its own"]
fn child() {
    let Ok(cdn) = env::var(CDN_VARIABLE) else { return };
    let client = Client::with(&cdn.parse().unwrap(), IMPATIENT, ROOMY_BYTES);
    assert_eq!(client.prime(&parts(&SIZES)).cause, None);
}

fn prime_in_child(cdn: &str, variables: &[(&str, &OsStr)]) {
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--ignored", "--exact", "streamer::machine::child"]).env(CDN_VARIABLE, cdn);
    child.env_remove("NO_PROXY").env_remove("no_proxy").envs(variables.iter().copied());
    let output = String::from_utf8(child.output().unwrap().stdout).unwrap();
    assert!(output.contains("1 passed"), "{output}");
}

#[test]
fn loopback_needs_neither_the_proxy_nor_any_certificate() {
    let (server, proxy) = (Scripted::serving(&parts(&SIZES)), Scripted::serving(&[]));
    let (address, empty) = (proxy.url.to_string(), tempfile::tempdir().unwrap());
    let proxies = ["HTTP_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name, address.as_ref()));
    let stores = ["SSL_CERT_FILE", "SSL_CERT_DIR"].map(|name| (name, empty.path().as_os_str()));
    prime_in_child(&server.url.to_string(), &[&proxies[..], &stores].concat());
    assert_eq!(proxy.requests(), 0);
}

/// Other systems take their certificates from a store that a test must not touch.
#[cfg(target_os = "linux")]
#[test]
fn https_uses_http_2() {
    let folder = tempfile::tempdir().unwrap();
    let (certificate, key) = (folder.path().join("certificate"), folder.path().join("key"));
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let write_pem = |file: &Path, kind: &str, der: &[u8]| {
        let text = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, der);
        fs::write(file, format!("-----BEGIN {kind}-----\n{text}\n-----END {kind}-----\n")).unwrap();
    };
    write_pem(&certificate, "CERTIFICATE", identity.cert.der());
    write_pem(&key, "PRIVATE KEY", &identity.signing_key.serialize_der());
    let tls = format!(" ssl http2; ssl_certificate {certificate:?}; ssl_certificate_key {key:?};");
    let server = Nginx::with(&parts(&SIZES), &tls);
    let cdn = format!("https://{}", server.address);

    prime_in_child(&cdn, &[("SSL_CERT_FILE", certificate.as_os_str())]);
    until(|| server.log().contains("200 300000 HTTP/2.0"));
    let stranger = Client::with(&cdn.parse().unwrap(), IMPATIENT, ROOMY_BYTES);
    assert!(stranger.prime(&parts(&SIZES)).cause.unwrap().contains("certificate"));
}
