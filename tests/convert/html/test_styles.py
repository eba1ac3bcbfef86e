"""The cascade over a page's own rules."""

import pytest

from tests.convert.pages import PROSE, markdown, read
from webporter.convert.html.css import stylesheet

TEXT = "<div class=box><p class='x y' id=z>WORDS</p></div>"


def styled(css, html=TEXT):
    return markdown(f"<style>{css}</style>{PROSE}{html}")


@pytest.mark.parametrize(
    "css",
    [
        ".x{display:flex;visibility:hidden}",
        ".x{opacity:1;display:none}",
        ".x{display:none}.x{opacity:1}",
        ".x{display:block}.y{display:none}",
        "#z{display:none}.x{display:block}",
        ".x{display:none!important}#z{display:block}",
        ".x{display:none}.x::before{display:block}",
        ".x{display:none}@media print{.x{display:block}}",
        "@media print{a{top:0}}@supports (display:grid){@media (min-width:1px){.x{display:none}}}",
        "@keyframes a{from{top:0}to{top:1px}}@import 'a.css';.x{display:none}",
        '.x{content:"}";display:none}',
        "/* } */ .x { DISPLAY : none }",
        ".box > p:first-child{display:none}",
        ".x{max-height:0;overflow:hidden}",
        ".x{position:absolute;left:-10000px}",
        ".x{font-size:0}",
        ".x{color:teal;background:teal}",
        ".box{background:#000080}.x{color:navy}",
        "body{background:hsl(0,100%,50%)}.x{color:rgb(100% 0% 0%)}",
        ".x{color:red}.y{color:white}",
        r".x{d\isplay:none}",
        ".x{display:none;a{top:0}}",
        ".x{a{top:0}display:none}",
        ".box{.x{display:none}}",
        ".other,.box{top:0;> p{&.y{display:none}}}",
        ".x{.box &{display:none}}",
        ".x:is(.absent,p){display:none}",
        ".x{display:none}.x~*{display:block}",
        ".x{display:none;@media print{top:0}}",
        '.é::after{content:"→"}.other{top:0;a{top:0}}.x{display:none}',
    ],
)
def test_hidden(css):
    assert "WORDS" not in styled(css)


@pytest.mark.parametrize(
    "css",
    [
        ".x{display:none}.y{display:block}",
        ".x{display:none}.box p{display:block}",
        ".x{display:none}.box:hover p{display:block}",
        ".x{visibility:hidden}.x.open{visibility:visible}",
        ".x{display:none}@media (min-width:800px){.y{display:block}}",
        "@media (max-width:600px){a{top:0}.x{display:none}}",
        ".other{a{top:0}.x{display:none}}",
        ".x{&:hover{display:none}&::before{display:none}}",
        ".x{display:none;.box:hover &{display:block}}",
        ".box{.other,b{display:none}}",
        ".x::after{display:none}",
        ".x{opacity:0;animation:rise 1s forwards}",
        ".box{background:navy}.x{color:white}",
        ".x{color:white}.y{color:black}",
        ".x{color:white}.box img{position:absolute}",
    ],
)
def test_shown(css):
    assert "WORDS" in styled(css)


@pytest.mark.parametrize(
    "html",
    [
        f"<p style='{'top:0;' * 2000}display:none'>WORDS",
        "<p class=x style='opacity:1'>WORDS",
        "<p class=hidden style='opacity:1'>WORDS",
        "<div style='background-color:DarkOliveGreen'><p style='color:#556b2f'>WORDS",
        "<table bgcolor=gold><tr><td><font color=gold>WORDS",
        "<svg><text display=none>WORDS</text><defs><text>WORDS</text></defs></svg>",
        "<select><option>a<option hidden>WORDS</select>",
    ],
    ids=range(7),
)
def test_hidden_by_its_own_markup(html):
    assert "WORDS" not in styled(".x{display:none}", html)


def test_a_rule_for_a_sibling_of_a_switch_shows_text():
    html = "<input class=tab type=checkbox><p class=x>WORDS"
    assert "WORDS" in styled(".x{display:none}.tab:checked~p{display:block}", html)


def test_a_picture_has_no_text_colour():
    assert "![Tin]" in styled(".a{color:transparent}", "<img class=a alt=Tin src=t.png>")


def test_a_struck_price():
    assert styled(".was{text-decoration:line-through}", "<b class=was>$9</b> $7").endswith("~~$9~~** $7")


def test_too_many_rules_are_named(monkeypatch):
    monkeypatch.setattr(stylesheet, "_MOST_STEPS", 5)
    assert "too many style rules" in read(f"<style>.x{{display:none}}</style>{TEXT}").omissions[0]


def test_a_rendered_page_has_nothing_left_to_reveal():
    html = f"<html data-webporter-rendered><p>Shop<div hidden><h1>Rye</h1>{PROSE}</div>"
    assert read(html).text == "Shop"
