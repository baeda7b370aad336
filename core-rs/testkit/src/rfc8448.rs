//! Values of RFC 8448, section 3: TLS 1.3 with X25519 and AES-128-GCM-SHA256.

const fn hex<const N: usize>(text: &str) -> [u8; N] {
    const fn digit(character: u8) -> u8 {
        (character as char).to_digit(16).expect("a hexadecimal digit") as u8
    }
    assert!(text.len() == 2 * N);
    let mut bytes = [0; N];
    let mut index = 0;
    while index < N {
        bytes[index] =
            digit(text.as_bytes()[2 * index]) << 4 | digit(text.as_bytes()[2 * index + 1]);
        index += 1;
    }
    bytes
}

/// The client's private key, not yet clamped.
pub const CLIENT_PRIVATE_KEY: [u8; 32] =
    hex("49af42ba7f7994852d713ef2784bcbcaa7911de26adc5642cb634540e7ea5005");
/// The client's key share.
pub const CLIENT_SHARE: [u8; 32] =
    hex("99381de560e4bd43d23d8e435a7dbafeb3c06e51c13cae4d5413691e529aaf2c");
/// The site's key share.
pub const SITE_SHARE: [u8; 32] =
    hex("c9828876112095fe66762bdbf7c672e156d6cc253b833df1dd69b1b04e751f0f");
/// The ECDH secret, little-endian as X25519 gives it.
pub const SHARED_SECRET: [u8; 32] =
    hex("8bd4054fb55b9d63fdfbacf9f04b9f0d35e6d63f537563efd46272900f89492d");
/// The salt of the handshake secret.
pub const HANDSHAKE_SALT: [u8; 32] =
    hex("6f2615a108c702c5678f54fc9dbab69716c076189c48250cebeac3576c3611ba");
/// The handshake secret.
pub const HANDSHAKE_SECRET: [u8; 32] =
    hex("1dc826e93606aa6fdc0aadc12f741b01046aa6b99f691ed221a9f0ca043fbeac");
/// The transcript hash through the ServerHello.
pub const HELLO_HASH: [u8; 32] =
    hex("860c06edc07858ee8e78f0e7428c58edd6b43f2ca3e6e95f02ed063cf0e1cad8");
/// The client's handshake traffic secret.
pub const CLIENT_HANDSHAKE_SECRET: [u8; 32] =
    hex("b3eddb126e067f35a780b3abf45e2d8f3b1a950738f52e9600746a0e27a55a21");
/// The site's handshake traffic secret.
pub const SITE_HANDSHAKE_SECRET: [u8; 32] =
    hex("b67b7d690cc16c4e75e54213cb2d37b4e9c912bcded9105d42befd59d391ad38");
/// The salt of the master secret.
pub const DERIVED_SECRET: [u8; 32] =
    hex("43de77e0c77713859a944db9db2590b53190a65b3ee2e4f12dd7a0bb7ce254b4");
/// The master secret.
pub const MASTER_SECRET: [u8; 32] =
    hex("18df06843d13a08bf2a449844c5f8a478001bc4d4c627984d5a41da8d0402919");
/// The transcript hash through the site's Finished.
pub const HANDSHAKE_HASH: [u8; 32] =
    hex("9608102a0f1ccc6db6250b7b7e417b1a000eaada3daae4777a7686c9ff83df13");
/// The body of the client's Finished.
pub const CLIENT_VERIFY_DATA: [u8; 32] =
    hex("a8ec436d677634ae525ac1fcebe11a039ec17694fac6e98527b642f2edd5ce61");
/// The client's application traffic secret.
pub const CLIENT_APPLICATION_SECRET: [u8; 32] =
    hex("9e40646ce79a7f9dc05af8889bce6552875afa0b06df0087f792ebb7c17504a5");
/// The site's application traffic secret.
pub const SITE_APPLICATION_SECRET: [u8; 32] =
    hex("a11af9f05531f856ad47116b45a950328204b4f44bfb6b3a4b4f1f3fcb631643");
/// The client's application key.
pub const CLIENT_KEY: [u8; 16] = hex("17422dda596ed5d9acd890e3c63f5051");
/// The client's application IV.
pub const CLIENT_IV: [u8; 12] = hex("5b78923dee08579033e523d9");
/// The site's application key.
pub const SITE_KEY: [u8; 16] = hex("9f02283b6c9c07efc26bb9f2ac92e356");
/// The site's application IV.
pub const SITE_IV: [u8; 12] = hex("cf782b88dd83549aadf1e984");
/// The client's application record 0, which holds the bytes 0 to 49.
pub const CLIENT_RECORD: [u8; 72] = hex(
    "1703030043a23f7054b62c94d0affafe8228ba55cbefacea42f914aa66bcab3f2b9819a8a5b46b395bd54a9a20441e2b62974e1f5a6292a2977014bd1e3deae63aeebb21694915e4",
);
