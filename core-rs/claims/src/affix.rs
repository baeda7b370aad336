//! What may stand beside a number. This is a list of what is harmless, because a sign or a magnitude
//! can be written in endless ways: `(5)`, `5 DR`, `5-`, `5k`, `5 M€`, `5 Mio`.

/// A listed currency or unit, or the empty string.
pub(crate) type Affix = &'static str;

const SIGNS: &str = "$ € £ ¥ ￥ ₹ ₩ ₽ ₺ ₴ ₪ ₫ ₦ ₱ ฿ ₡ ₲ ₵ ₸ ₼ ₾ ₿ 円 元 원 \
    US$ A$ AU$ C$ CA$ HK$ MX$ NT$ NZ$ R$ S$ CN¥ JP¥ \
    kr kr. Fr. zł Kč Ft lei лв. руб. грн R RM Rp Rs Rs. S/";

const CODES: &str = "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB \
    BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR \
    FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES \
    KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR \
    MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR \
    SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX \
    USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG BTC ETH USDC USDT";

const UNITS: &str = "% kWh MWh kg lb lbs km mi miles m² m³ °C °F GB pts points days months years";

/// The listed currency or unit that `text` is, or the empty one.
pub(crate) fn known(text: &str) -> Option<Affix> {
    let listed = [SIGNS, CODES, UNITS].into_iter().flat_map(str::split_ascii_whitespace);
    listed.chain([""]).find(|affix| *affix == text)
}

/// Whether `text` is a listed currency or unit.
pub fn is_affix(text: &str) -> bool {
    !text.is_empty() && known(text).is_some()
}
