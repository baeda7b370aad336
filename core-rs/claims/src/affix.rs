//! What may stand beside a number. A sign or a magnitude can be written in endless ways: `5 DR`, `5k`,
//! `5 M€`, `5 Mio`. So symbols and abbreviations come from a list of what is harmless, and any other unit
//! must be a whole word, which is attested for the reader to see.

use zeroize::Zeroizing;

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

/// Whether `text` is a listed currency.
pub(crate) fn is_currency(text: &str) -> bool {
    [SIGNS, CODES].into_iter().flat_map(str::split_ascii_whitespace).any(|affix| affix == text)
}

const MAX_WORD_LEN: usize = 24;

/// Words that change a number's size or sign, or make it inexact.
const MODIFIERS: &str = "mil mill mio mia mld mln mlrd mrd mds bil bill bln trn tril tsd tys tis thou ths \
    grand mille mila mils bin ribu rbu juta jta lac lacs teur keur meur tusd kusd musd tchf kchf mchf \
    ksek msek tsek knok mnok tnok kdkk mdkk tdkk tkr mkr mnkr mdkr kgbp mgbp kilo mega giga dozen dozens \
    pence penny paise paisa rappen öre øre sats satoshi satoshis bps cts cent cents neg minus less below \
    under over above plus more max min approx due owed owing soll haben deb dbt тыс млн млрд трлн коп";

/// How more such words begin.
const MODIFIER_STEMS: &str = "hundred hundert thousand tausend tusen duizend tysi million millón millon \
    milion milión miljon miljoen milyon milhão milhõ milliar miliar miljar milyar billion billón billon \
    bilion biljo bilhão bilhõ trillion trilion quadrillion lakh crore centav centim céntim centes negativ \
    négati debit débit debet debt credit crédit kredit deficit overdra arrear тысяч миллион миллиард копе";

/// Characters that multiply the number before them.
const MULTIPLIERS: &str = "十百千万萬億亿兆십백천만억조";

/// Whether `text` is a word that is not listed, and can be taken for a unit.
pub(crate) fn is_plain_word(text: &str) -> bool {
    let lower = Zeroizing::new(text.to_lowercase());
    text.len() <= MAX_WORD_LEN
        && text.chars().count() >= 3
        && text.chars().all(|c| c.is_alphabetic() && !c.is_numeric() && !MULTIPLIERS.contains(c))
        && known(text).is_none()
        && !MODIFIERS.split_ascii_whitespace().any(|word| word == *lower)
        && !MODIFIER_STEMS.split_ascii_whitespace().any(|stem| lower.starts_with(stem))
}
