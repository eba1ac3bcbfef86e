"""Builds small sites around some content. Their furniture says JUNK."""

from collections import Counter

import turbohtml
from turbohtml import Element

from webporter.convert.html.json_ld import read_json_ld
from webporter.convert.html.main_content import keep_main_content
from webporter.convert.html.main_content.statements import read_statements

TITLE = "River ferry returns after winter repairs"
PRODUCT = '<meta property="og:type" content="product">'
SENTENCES = {
    "English": "The ferry crossed the river {n} times on Monday, and the crew said the engine ran well. ",
    "Russian": "В понедельник паром пересёк реку {n} раз, и, по словам команды, мотор работал хорошо. ",
    "Chinese": "渡轮周一横渡这条河{n}次，船员们说新的发动机运转良好，乘客也很满意。",
    "Japanese": "フェリーは月曜日に川を{n}回渡り、乗組員は新しいエンジンの調子が良いと話した。",
    "Thai": "เรือข้ามฟากข้ามแม่น้ำ{n}ครั้งในวันจันทร์และลูกเรือบอกว่าเครื่องยนต์ใหม่ทำงานได้ดีมากตลอดทั้งวัน",
    "Arabic": "عبرت العبارة النهر {n} مرات يوم الاثنين، وقال الطاقم إن المحرك الجديد عمل بشكل جيد. ",
}


def prose(count, first=0, language="English"):
    sentence = SENTENCES[language]
    return "".join(
        f"<p>{sentence.format(n=1000 + n)}{sentence.format(n=5000 + n)}</p>"
        for n in range(first, first + count)
    )


def links(label, count=8):
    return "<ul>" + "".join(f'<li><a href="/{n}">{label} {n}</a></li>' for n in range(count)) + "</ul>"


def site(content, after=""):
    return (
        f'<header class="site-header"><a href="/">JUNK Gazette</a><nav>{links("JUNK section")}</nav></header>'
        f"<main>{content}</main>{after}"
        f'<aside class="sidebar"><h3>JUNK Most read</h3>{links("JUNK story")}</aside>'
        f"<footer>{links('JUNK about')}<p>© JUNK Gazette. All rights reserved.</p></footer>"
    )


def parse(html):
    return turbohtml.parse(html).select_one("body") or Element("body")


def select(html, title=TITLE, head=""):
    body, tree = parse(html), turbohtml.parse(head)
    keep_main_content(body, read_statements(tree, read_json_ld(tree), title, "https://gazette.example/"))
    return body


def assert_exactly(content, page):
    """The page loses all that is marked JUNK, and none of `content`."""
    text = select(page).text
    wanted = Counter(parse(content).stripped_strings)
    assert [line for line, times in wanted.items() if text.count(line) < times] == []
    assert "JUNK" not in text
