"""The units that follow or precede a number, in symbols and in the words of several languages."""

from typing import NamedTuple


class Unit(NamedTuple):
    name: str
    dimension: str
    size: float  # in the dimension's base unit; 0 where no fixed factor converts it


# A row holds the unit's size, its symbols and its words. Symbols keep their case. A word that ends in *
# takes any ending. A spelling that stands in several rows may mean any of them.
_ROWS = {
    "mass": (
        (1e-9, "ng", "nanogram* 纳克 奈克"),
        (1e-6, "µg μg ug mcg мкг", "microgram* mikrogram* 微克 マイクログラム"),
        (1e-3, "mg мг", "milligram* miligram* миллиграм* 毫克 ミリグラム 밀리그램"),
        (1, "g gr", "gram grams gramm* gramo* грамм* 克 公克 グラム 그램"),
        (1e3, "kg Kg KG кг", "kilogram* kilo kilos килограм* 千克 公斤 キログラム キロ 킬로그램"),
        (1e6, "t", "ton tons tonne* tonelada* тонн* 吨 噸 公吨 公噸 トン 톤"),
        (453.6, "lb lbs", "pound pounds pfund livre livres libra libras фунт* 磅 ポンド 파운드"),
        (28.35, "oz", "ounce* unze* onza* 盎司 オンス"),
        (500, "", "斤"),
    ),
    "length": (
        (1e-9, "nm нм", "nanomet* nanomèt* nanómet* 纳米 奈米"),
        (1e-6, "µm μm мкм", "micron* micromet* micromèt* mikromet* 微米"),
        (1e-3, "mm мм", "millimet* millimèt* milímet* миллиметр* 毫米 公釐 ミリメートル ミリ 밀리미터"),
        (1e-2, "cm см", "centimet* centimèt* centímet* zentimet* сантиметр* 厘米 公分 センチ 센티미터"),
        (1, "m м", "meter meters metern metre* mètre* metro metros метр* 米 公尺 メートル 미터"),
        (1e3, "km Km KM kph kmh км", "kilomet* kilomèt* kilómet* километр* 公里 千米 キロ 킬로미터"),
        (0.0254, "", "inch inches zoll pouce* pulgada* дюйм* 英寸 英吋 吋 インチ 인치"),
        (0.3048, "ft", "foot feet fuß pied pieds pies фут* 英尺 呎 フィート 피트"),
        (0.9144, "yd", "yard yards yarda* ярд* 码 碼 ヤード 야드"),
        (1609.3, "mi mph", "mile miles meile* milla millas миль мили миля 英里 英哩 哩 マイル 마일"),
    ),
    "volume": (
        (1e-6, "µl μl µL μL мкл", "microlit* mikrolit* 微升"),
        (1e-3, "ml mL cc мл", "millilit* mililit* миллилитр* 毫升 ミリリットル ミリ 밀리리터"),
        (1e-2, "cl cL", "centilit* 厘升"),
        (1e-1, "dl dL", "decilit* décilit* 分升"),
        (1, "l L л", "liter liters litern litre* litro* литр* 升 公升 リットル 리터"),
        (0, "gal", "gallon gallons gallone* galón galones галлон* 加仑 加侖 ガロン"),
        (0, "tsp", "teaspoon* teelöffel* 茶匙 小勺"),
        (0, "tbsp", "tablespoon* esslöffel* 汤匙 湯匙 大勺"),
    ),
    "area": (
        (1e4, "", "hectare* hectárea* hektar* гектар* 公顷 公頃 ヘクタール"),
        (4047, "", "acre acres акр* 英亩 英畝 エーカー"),
        (666.7, "", "亩 畝"),
    ),
    "time": (
        (1e-3, "ms мс", "millisec* millisek* milisegundo* 毫秒 ミリ秒"),
        (1, "s sec secs", "seconds seconde* sekunde* segundos секунд* 秒 초"),
        (60, "min mins мин", "minute* minuto* минут* 分钟 分鐘 分間 분"),
        (3600, "h hr hrs", "hour hours stunde* heure heures hora horas час часа часов 小时 小時 時間 시간"),
        (86400, "", "day days tag tage tagen jour jours día días день дня дней 天 日間"),
        (604800, "", "week weeks woche* semaine* semana* недел* 周 週 星期 週間"),
        (0, "", "month months monat* mois mes meses месяц* 个月 個月 ヶ月 か月 カ月 ヵ月 개월"),
        (0, "yr yrs", "year years jahr jahre jahren an ans année* año años лет год года "
                      "年 岁 歲 歳 周年 週年 周岁 년"),
    ),
    "temperature": (
        (0, "°C ºC ˚C ℃ °С", "celsius centigrade centígrado* цельси* 摄氏度 攝氏度 摄氏 攝氏 摂氏"),
        (0, "°F ºF ˚F ℉", "fahrenheit фаренгейт* 华氏度 華氏度 华氏 華氏"),
    ),
    "share": (
        (1e-2, "% ％", "percent* prozent* pourcent* porciento процент* 百分之 个百分点 個百分點 "
                       "パーセント 퍼센트"),
        (1e-3, "‰", "promille 千分之"),
        (1e-6, "ppm", ""),
    ),
    "money": (
        (0, "$ ＄ USD", "dollar* dólar* доллар* 美元 美金 港元 澳元 加元 元 ドル 달러"),
        (0, "€ EUR", "euro euros евро 欧元 歐元 ユーロ 유로"),
        (0, "£ ￡ GBP", "pound pounds pfund livre livres libra libras фунт* 英镑 英鎊 镑 鎊 ポンド 파운드"),
        (0, "¥ ￥ CNY RMB", "yuan yuans yuanes юан* 元 人民币 人民幣 元人民币 元人民幣 위안"),
        (0, "¥ ￥ JPY", "yen yens yenes иен* 日元 日圆 日圓 円 엔"),
        (0, "₹ INR", "rupee* rupie* roupie* rupia* 卢比 盧比 ルピー"),
        (0, "₽ RUB", "ruble* rouble* rubel рубл* 卢布 盧布"),
        (0, "CHF", "franc francs franken 法郎 瑞士法郎"),
    ),
    "data": (
        (0, "", "byte bytes octet octets 字节 位元組 バイト"),
        (0, "KB kB Kb kb KiB Ko ko КБ Кб kbps Kbps", "kilobyte* 千字节 キロバイト"),
        (0, "MB Mb mb MiB Mo МБ Мб Mbps", "megabyte* 兆字节 メガバイト"),
        (0, "GB Gb gb GiB Go ГБ Гб Gbps", "gigabyte* 吉字节 千兆字节 ギガバイト"),
        (0, "TB Tb TiB To ТБ Тб", "terabyte* 太字节 テラバイト"),
    ),
    "voltage": (
        (1e-3, "mV мВ", "millivolt* 毫伏"),
        (1, "V", "volt volts voltio* вольт* 伏 ボルト"),
        (1e3, "kV кВ", "kilovolt* 千伏"),
    ),
    "current": ((1e-3, "mA mAh мА", "milliamp* 毫安"), (1, "A Ah", "amp amps ampere* ampère* 安培")),
    "power": (
        (1e-3, "mW", "milliwatt* 毫瓦"),
        (1, "W Wh Вт", "watt watts vatio* ватт* 瓦 ワット"),
        (1e3, "kW KW kw kWh кВт", "kilowatt* kilovatio* киловатт* 千瓦 キロワット"),
        (1e6, "MW MWh МВт", "megawatt* mégawatt* megavatio* мегаватт* 兆瓦 メガワット"),
        (1e9, "GW GWh ГВт", "gigawatt* гигаватт* 吉瓦 千兆瓦"),
    ),
    "frequency": (
        (1, "Hz Гц", "hertz 赫兹 赫茲"),
        (1e3, "kHz KHz кГц", "kilohertz 千赫"),
        (1e6, "MHz Mhz МГц", "megahertz 兆赫"),
        (1e9, "GHz Ghz ГГц", "gigahertz 吉赫 千兆赫"),
    ),
    "pressure": (
        (1, "Pa", "帕"),
        (1e2, "hPa mbar", "百帕 毫巴"),
        (1e3, "kPa кПа", "千帕"),
        (1e5, "bar", ""),
        (1e6, "MPa МПа", "兆帕"),
        (6895, "psi PSI", ""),
        (133.3, "mmHg", "毫米汞柱"),
    ),
    "amount": (
        (1e-6, "µmol μmol umol", "微摩尔"),
        (1e-3, "mmol ммоль", "毫摩尔"),
        (1, "mol моль", "摩尔"),
        (0, "IU UI IE МЕ", "国际单位 國際單位"),
    ),
}  # fmt: skip


def _by_spelling(column: int) -> dict[str, frozenset[Unit]]:
    found: dict[str, frozenset[Unit]] = {}
    for dimension, rows in _ROWS.items():
        for size, *columns in rows:
            unit = Unit(" ".join(columns), dimension, size)
            for spelling in columns[column].split():
                found[spelling] = found.get(spelling, frozenset()) | {unit}
    return found


_SYMBOLS, _WORDS = _by_spelling(0), _by_spelling(1)
_STEM_LENGTHS = sorted({len(word) - 1 for word in _WORDS if word.endswith("*")}, reverse=True)
_LONGEST_UNSPACED = 5


def units_named(word: str) -> frozenset[Unit]:
    """Each unit that the word may stand for."""
    lower = word.lower()
    if units := _SYMBOLS.get(word) or _WORDS.get(lower):
        return units
    stems = (f"{lower[:length]}*" for length in _STEM_LENGTHS if length <= len(lower))
    return next(filter(None, map(_WORDS.get, stems)), frozenset())


def unit_at_start(run: str) -> str:
    """The longest name of a unit with which text without spaces starts."""
    starts = (run[:length] for length in range(min(len(run), _LONGEST_UNSPACED), 0, -1))
    return next((start for start in starts if start in _WORDS), "")
