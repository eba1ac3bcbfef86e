"""What selection keeps and drops, on small pages of each kind."""

import random

import pytest

from tests.convert.html.main_content.sites import (
    SENTENCES,
    TITLE,
    assert_exactly,
    links,
    parse,
    prose,
    select,
    site,
)
from webporter.convert.html.main_content.blocks import read_layout
from webporter.convert.html.main_content.headline import find_headline

BLOCK_TAGS = ["div", "p", "ul", "dl", "table", "pre", "h1", "h2", "nav", "main", "article", "figure"]
PART_TAGS = ["li", "dt", "tr", "td", "th"]


def headline_of(html, title):
    layout = read_layout(parse(html))
    found = find_headline(layout.blocks, title)
    return None if found is None else layout.blocks[found].text


@pytest.mark.parametrize("language", SENTENCES)
def test_news_story_loses_its_furniture(language):
    said = SENTENCES[language]
    comments = "".join(
        f'<li class="comment"><div class="comment-author">JUNK {n}</div>'
        f'<div class="comment-content"><p>JUNK {said.format(n=n)}</p></div></li>'
        for n in range(4)
    )
    headline, story = f"<h1>{TITLE}</h1>", prose(8, language=language)
    page = site(
        f'<article>{headline}<div class="byline">JUNK By a reporter</div>'
        f'<div class="share-bar">{links("JUNK Share", 3)}</div>'
        f'<div class="article-body">{story}</div></article>'
        f'<section class="related"><h2>JUNK Related</h2>{links("JUNK More on the river", 4)}</section>'
        f'<section id="comments"><h2>JUNK 4 comments</h2>'
        f'<ol class="comment-list">{comments}</ol></section>'
    )
    assert_exactly(headline + story, page)


def test_every_post_of_a_thread_stays():
    bodies = [prose(2, 2 * n) for n in range(30)] + ["<p>Thanks, that fixed it.</p>"]
    posts = "".join(
        f'<div class="post"><div class="post-author">member{n}</div><div class="post-body">{body}</div></div>'
        for n, body in enumerate(bodies)
    )
    assert_exactly("".join(bodies), site(f'<h1>{TITLE}</h1><div class="thread">{posts}</div>'))


def test_cards_of_a_listing_stay():
    cards = "".join(
        f'<div class="product-card"><h3><a href="/p/{n}">Canvas deck shoe, model {n}</a></h3>'
        f'<div class="price">${40 + n}.00</div></div>'
        for n in range(40)
    )
    assert_exactly(cards, site(f'<h1>Deck shoes</h1><div class="product-grid">{cards}</div>'))


def test_page_of_links_keeps_them():
    index = "<h1>Guides</h1>" + "".join(
        f"<h2>Part {n}</h2>{links(f'Mooring in basin {n}, step')}" for n in range(6)
    )
    assert_exactly(index, site(index))


def test_stories_in_a_layout_table_stay():
    rows = "".join(
        f'<tr><td>{n}.</td><td><a href="/s/{n}">A new way to dredge harbour number {n}</a></td></tr>'
        f'<tr><td></td><td class="subtext">{n + 50} points <a href="/c/{n}">discuss</a></td></tr>'
        for n in range(30)
    )
    page = f"<table><tr><td>{links('Menu', 4)}</td></tr><tr><td><table>{rows}</table></td></tr></table>"
    assert_exactly(f"<table>{rows}</table>", page)


def test_manual_keeps_everything_whatever_its_sections_are_called():
    sections = "".join(
        f'<section id="{name.lower()}"><h2>{name}</h2>{prose(2, 2 * n)}'
        f'<div class="highlight"><pre>ferry {name.lower()} --now</pre></div>'
        f'<div class="admonition"><p class="admonition-title">Note</p><p>Since {n}.0.</p></div>'
        f'<dl><dt id="ferry.{name}">--{name.lower()}</dt><dd><div>Default: {n}</div></dd></dl>'
        f"<table><tr><th>Key</th><th>Value</th></tr><tr><td>k{n}</td><td>v{n}</td></tr></table></section>"
        for n, name in enumerate(["Install", "Comments", "Cookies", "Navigation", "Search", "Related"])
    )
    manual = f"<h1>ferry</h1>{sections}<h2>See also</h2>{links('ferry-dock', 3)}"
    assert_exactly(manual, site(manual))


def test_generated_reference_keeps_signatures_and_their_comments():
    summary = "".join(f"<div><code>dock{n}()</code></div><div>Docks.</div>" for n in range(20))
    members = "".join(
        f'<section><h3 class="stickyNavbar">dock{n}</h3>'
        f'<div class="signature"><code>int dock{n}()</code></div>'
        f'<div class="comment">{prose(1, n)}</div></section>'
        for n in range(20)
    )
    reference = f'<h1>Class Ferry</h1><div class="summary">{summary}</div><div>{members}</div>'
    assert_exactly(reference, site(reference))


@pytest.mark.parametrize(
    "html",
    [
        "<p>Back soon.</p>",
        '<h1>Example</h1><p>This name is kept for examples.</p><p><a href="/more">More</a></p>',
        '<div class="status">OK</div><div class="date">3 May</div>',
        f'<h1>Notes</h1>{prose(9)}<p>Subscribe today.</p>{links("Also")}<p><a href="/">Home</a></p>',
        f"<main><h1>Notes</h1>{prose(1) * 9}<div><button>Winter</button></div><ul><li>a</li></ul></main>",
        f"<article>{prose(9)}<hr><p>© 2020</p><img src=a.png></article>",
        f"<h1>Index of /files</h1>{links('file', 200)}<address>Server at port 80</address>",
        f"<nav>{links('Chapter', 5)}</nav><nav>{links('Chapter', 5)}</nav>",
    ],
    ids=["line", "example", "status", "bare", "main", "article", "index", "only navigation"],
)
def test_plain_page_loses_nothing(html):
    assert select(html).html == parse(html).html


def test_short_page_in_a_large_site():
    notice = "<h1>Closed today</h1><p>High water.</p><div>Open again at 6.</div>"
    body = select(site(notice))
    assert notice in body.html
    assert not body.select("header a, nav, footer")


def test_product_keeps_its_price():
    product = f'<h1>Deck shoe</h1><div><span>49,90 €</span></div><div class="description">{prose(6)}</div>'
    assert_exactly(product, site(product))


def test_misleading_name_around_the_content():
    story = f"<h1>{TITLE}</h1>{prose(8)}"
    assert_exactly(story, site(f'<div class="content with-sidebar share-enabled">{story}</div>'))


def test_headline_stays_and_the_logo_goes():
    logo = '<header class="masthead"><h1><a href="/">JUNK</a></h1></header>'
    assert_exactly(TITLE, logo + site(f"<h1>{TITLE}</h1>{prose(8)}"))


@pytest.mark.parametrize("separator", [": ", " | ", " - ", " — ", "｜"])
def test_short_headline_is_found_in_a_title_that_is_mostly_the_site(separator):
    title = separator.join(["Ferryq", "Reference manual", "2.0", "Retry"])
    page = site(f"<div><h2>RETRY</h2><div>RETRY, REDO</div></div><h2>Synopsis</h2>{prose(8)}")
    assert headline_of(page, title) == "RETRY"


def test_site_name_below_the_content_is_no_headline():
    page = site(f"{prose(8)}<h2>Ferryq</h2><p>Part of the suite.</p>")
    assert headline_of(page, "Ferryq | Reference manual | 2.0 | Retry") is None


def test_list_and_table_stay_whole():
    steps = "".join(
        f"<li><div>{text}</div></li>" for text in (prose(2, 20), "Wait.", prose(2, 30), "<a href=/>Go</a>")
    )
    story = f"{prose(5)}<ol>{steps}</ol><table><tr><th>Fare</th></tr><tr><td>2</td></tr></table>{prose(3, 9)}"
    assert_exactly(story, site(f'<div class="entry-content">{story}</div>'))


def test_tab_labels_and_questions_stay_with_their_text():
    tab = f'<div role="tabpanel"><p><strong>Share</strong></p>{prose(3, 10)}</div>'
    question = f"<div><button>Log in?</button><div>{prose(3, 20)}</div></div>"
    assert_exactly(tab + question, site(prose(6) + tab + question))


def test_pictures_and_anchors_follow_their_text():
    story = f'<span id="top"></span>{prose(4)}<figure><img src="boat.png"></figure>{prose(4, 4)}'
    body = select('<img src="logo.png">' + site(story, '<div class="ad"><img src="ad.png"></div>'))
    assert [image.attr("src") for image in body.select("img")] == ["boat.png"]
    assert body.select_one("#top")


def test_text_on_either_side_of_a_removed_block_stays_apart():
    before, after = (parse(prose(4, first)).text for first in (0, 4))
    body = select(site(f'<div class="story">{before}END<nav>{links("JUNK")}</nav>START{after}</div>'))
    assert "END<p></p>START" in body.html


@pytest.mark.parametrize("opening", ["<div>", "<ul><li>x", "<a href=/><marquee>x", "<table><tr><td>x"])
def test_deep_nesting(opening):
    assert "1003" in select(opening * 3000 + prose(4)).text


@pytest.mark.parametrize("seed", range(200))
def test_any_tree_keeps_some_text_and_invents_none(seed):
    rng = random.Random(seed)
    tags = [*BLOCK_TAGS, *PART_TAGS, "a", "span", "img", "code"]
    parts = [
        rng.choice(
            [f"<{tag}>", f"</{tag}>", f'<{tag} class="share" id=w href=/>', f" w{n} " * rng.choice([1, 60])]
        )
        for n, tag in enumerate(rng.choices(tags, k=rng.randrange(150)))
    ]
    before, after = parse("".join(parts)).text.split(), select("".join(parts)).text.split()
    remaining = iter(before)
    assert all(word in remaining for word in after)
    assert bool(after) == bool(before)


@pytest.mark.parametrize("wrapper", ["cookie-table", "modal-example", "related-code", "comment-block"])
@pytest.mark.parametrize("block", ["<pre>KEPT = 1</pre>", "<table><tr><th>a<th>b<tr><td>KEPT<td>2</table>"])
def test_code_or_a_table_in_the_text_stays_whatever_its_wrapper_is_called(wrapper, block):
    assert "KEPT" in select(site(f'{prose(6)}<div class="{wrapper}">{block}</div>{prose(2, 6)}')).text


def test_one_share_bar_does_not_cost_a_plain_page_its_short_parts():
    parts = '<div class="x-aside x-aside--caution"><p>Hot.</p></div><div>Quay 1</div><div>Berth 2</div>'
    page = site(f'<h1>{TITLE}</h1>{prose(12)}{parts}<div class="share"><a href="/s">JUNK</a></div>')
    assert_exactly(parts, page)


def test_menu_between_a_manuals_title_and_its_text_goes():
    edit = '<li><a href="https://code.example/edit">JUNK Edit</a></li></ul>'
    menu = links("JUNK module", 60).replace("</ul>", edit)
    manual = "".join(f"<h2>dock{n}</h2>{prose(2, 2 * n)}<pre>dock {n}</pre>" for n in range(25))
    header = f"<nav>{links('JUNK')}</nav><header><h1>Ferryq manual</h1>{menu}</header>"
    assert_exactly(manual, f"{header}<div>{manual}</div>")


def test_menus_and_contents_above_a_short_manual_go():
    manual = "".join(f"<h2>dock{n}</h2>{prose(1, n)}<pre>dock {n}</pre>" for n in range(4))
    picker = f'<div class="picker">{links("JUNK About", 2)}{links("JUNK module", 60)}</div>'
    contents = f'<details class="toc" open>{links("JUNK dock", 12)}</details>'
    header = f"<nav>{links('JUNK')}</nav><header><h1>Ferryq manual</h1>{picker}</header>"
    assert_exactly(manual, f"<div>{header}{contents}<div>{manual}</div></div>")


def test_manual_keeps_code_that_it_shows_twice():
    line = "<blockquote><pre>rewrite ^/(download/.*)/media/(.*) /mp3/$2.mp3 break;</pre></blockquote>"
    manual = "".join(f"{prose(3, 3 * n)}{line}" for n in range(4))
    assert_exactly(manual, site(f"<article><h1>Ferryq</h1>{manual}</article>"))


def test_footnote_at_the_end_of_a_manual_stays():
    manual = "".join(f"<h2>dock{n}</h2>{prose(2, 2 * n)}<pre>dock {n}</pre>" for n in range(25))
    manual += '<aside class="footnote"><span>[1]</span><p>Since the flood.</p></aside>'
    assert_exactly(manual, f"<nav>{links('JUNK')}</nav><div><h1>Ferryq</h1>{manual}</div>")


def test_headline_that_is_only_styled_is_found():
    page = site(f'<div class="big">{TITLE}</div>{prose(8)}')
    assert headline_of(page, f"{TITLE} | Gazette") == TITLE
