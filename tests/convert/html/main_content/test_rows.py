"""A row of cards or posts stays whole or goes whole."""

import pytest

from tests.convert.html.main_content.sites import PRODUCT, TITLE, assert_exactly, links, prose, select, site

SHARE = '<div class="share"><a href="/s">JUNK</a></div>'
THREAD = '<link rel="canonical" href="https://gazette.example/threads/ferry-returns.12/">'


def cards(count, extra=lambda n: "", name="tile"):
    return "".join(
        f'<div class="{name}"><a class="name" href="/p/{n}">Canvas deck shoe with a rope sole, model {n}</a>'
        f'<div class="cost">${40 + n}.00</div>{extra(n)}</div>'
        for n in range(count)
    )


def posts(bodies, extra=""):
    return "".join(
        f'<div class="entry"><div class="author"><a href="/u/{n}">pilot{n}</a></div>'
        f'<div class="words">{body}</div>{extra}</div>'
        for n, body in enumerate(bodies)
    )


@pytest.mark.parametrize("name", ["tile", "promo-card", "teaser", "cta-box"])
@pytest.mark.parametrize("blurb", [0, 12])
def test_cards_keep_their_titles_whatever_they_are_called_and_however_long_the_blurb(name, blurb):
    grid = cards(24, name=name)
    assert_exactly(grid, site(f"<h1>Deck shoes</h1><div>{grid}</div><div>{prose(blurb)}</div>"))


def test_a_state_that_many_cards_share_stays_on_each():
    grid = cards(12, lambda n: f"<div>{'Out of stock' if n else 'In stock'}</div>")
    assert select(site(f"<h1>Deck shoes</h1><div>{grid}</div>")).text.count("Out of stock") == 11


@pytest.mark.parametrize(("button", "count"), [("<button>Compare", 1), ("<button disabled>Sold out", 12)])
def test_a_button_that_every_card_has_stays_once_unless_it_shows_a_state(button, count):
    grid = cards(12, lambda n: f"{button}</button>")
    text = select(site(f"<h1>Deck shoes</h1><div>{grid}</div>")).text
    assert text.count(button.partition(">")[2]) == count


def test_short_posts_stay_after_a_long_one():
    thread = posts(
        [prose(14), "<p>Same here.</p>", "<p>Email me, or use Facebook.</p>", "<pre>reset 4</pre>"]
    )
    assert_exactly(thread, site(f"<h1>{TITLE}</h1><div>{thread}</div>"))


def test_replies_stay_where_no_article_stands_above_them():
    opening = "".join(f'<div class="{name}">{prose(2, 2 * n)}</div>' for n, name in enumerate("abc"))
    replies = "".join(f'<div class="comment"><form>{prose(1, 50 + n)}</form></div>' for n in range(2))
    assert_exactly(opening + replies, site(f"<h1>{TITLE}</h1>{opening}", f"<div>{replies}</div>"))


def test_posts_lose_their_signatures_and_keep_their_authors():
    bodies = [prose(2, 2 * n) for n in range(5)]
    signature = '<div class="signature">JUNK Pilot since the flood, and owner of two fine tugs</div>'
    text = select(site(f"<h1>{TITLE}</h1><div>{posts(bodies, signature)}</div>"), head=THREAD).text
    assert ("JUNK" in text, [f"pilot{n}" in text for n in range(5)]) == (False, [True] * 5)


def test_reviews_of_a_product_stay_whole():
    reviews = "".join(
        f'<div class="review"><h3>Grips well, {n} of 5</h3><div class="when">{n + 1} May</div>'
        f'<div class="review-comment">{prose(1, 40 + n)}</div></div>'
        for n in range(4)
    )
    page = site(f'<h1>Deck shoe</h1><div class="description">{prose(5)}</div><div>{reviews}</div>')
    text = select(page, head=PRODUCT).text
    assert [f"{n} of 5" in text and str(1040 + n) in text for n in range(4)] == [True] * 4


def test_teaser_cards_under_an_article_go():
    teasers = "".join(
        f'<div class="x"><h3><a href="/s/{n}">JUNK Will the bridge toll rise in year {n}?</a></h3>'
        f"<div>JUNK {n + 1} May</div></div>"
        for n in range(6)
    )
    story = f'<h1>{TITLE}</h1><div class="entry-content">{prose(10)}</div>'
    assert_exactly(story, site(f"<article>{story}</article>", f"<div>{teasers}</div>"))


def test_teaser_in_one_section_of_a_story_goes():
    teaser = f'<div class="related">{links("JUNK Bridge toll rises", 3)}</div>'
    sections = "".join(
        f'<section class="part">{prose(3, 3 * n)}{teaser * (n == 1)}</section>' for n in range(5)
    )
    assert_exactly(prose(15), site(f"<h1>{TITLE}</h1><div>{sections}</div>"))


@pytest.mark.parametrize(
    ("names", "copies"), [(("on-desktop", "on-mobile"), 1), (("basic-plan", "full-plan"), 2)]
)
def test_a_panel_goes_only_as_a_copy_for_another_screen(names, copies):
    panels = "".join(
        f'<section><div class="{name}"><h3>What you get</h3>{prose(1, 70)}</div>{prose(1, n)}</section>'
        for n, name in enumerate(names)
    )
    page = site(f"<h1>Moorings</h1>{SHARE}{panels}<div>{prose(2, 9)}</div>")
    assert select(page).text.count("1070") == copies


def test_last_post_keeps_the_author_under_it():
    by = '<div><div>answered 4 May</div><div class="author"><a href="/u">pilot{0}</a></div></div>'
    thread = "".join(
        f'<div class="{name}">{prose(3, 3 * n)}{by.format(n)}</div>' for n, name in enumerate("qa")
    )
    text = select(site(f"<h1>{TITLE}</h1>{thread}<nav>{links('JUNK')}</nav>"), head=THREAD).text
    assert ("pilot0" in text, "pilot1" in text, "JUNK" in text) == (True, True, False)


def test_rating_that_links_to_the_reviews_stays():
    rating = '<div><a href="#reviews">4.6 out of 5 stars, from 1,204 buyers of this shoe</a></div>'
    panels = "".join(f'<div class="{name}">{prose(2, 2 * n)}</div>' for n, name in enumerate("abc"))
    assert_exactly(rating, site(f"<h1>Deck shoe</h1>{SHARE}{rating}{panels}"))


def test_short_reply_stays_where_posts_are_too_few_to_make_a_row():
    thread = posts([prose(8), "<p>Fixed.</p>"])
    assert "Fixed." in select(site(f"<h1>{TITLE}</h1><div>{thread}</div>{links('JUNK')}"), head=THREAD).text


@pytest.mark.parametrize(
    "item",
    [
        "<h3>Flat {n}</h3><div><label>Bedrooms</label><div>{n}</div></div>"
        "<div><label>Floor</label><div>{n}</div></div>",
        "<h3>Day {n}</h3><div><div>9:00</div><button>Free</button></div>"
        "<div><div>10:00</div><button>Booked</button></div>",
    ],
    ids=["labels", "slots"],
)
def test_labels_and_buttons_that_are_values_stay_in_each_item(item):
    items = "".join(f'<div class="unit">{item.format(n=n)}</div>' for n in range(4))
    assert_exactly(items, site(f"<h1>To let</h1>{SHARE}{prose(3)}<div>{items}</div>"))


def test_same_section_stays_under_each_heading():
    same = f'<div class="group overflow-hidden"><h3>Entry</h3>{prose(1, 70)}</div>'
    courses = "".join(f"<h2>Course {n}</h2>{same}<div>Fee £{n}</div>" for n in range(3))
    assert_exactly(courses, site(f"<h1>Courses</h1>{SHARE}{prose(3)}{courses}"))


def test_slide_that_a_carousel_shows_twice_stays_once():
    slides = "".join(f'<div class="slide"><h3>Quay {n}</h3>{prose(1, 70 + n)}</div>' for n in (0, 1, 2, 0))
    assert select(site(f"<h1>Moorings</h1>{SHARE}<div>{slides}</div>")).text.count("1070") == 1


@pytest.mark.parametrize(
    "item",
    [
        '<a class="room" href="/r/{n}"><h3>Double room {n}</h3><span>€{n}5 a night</span></a>',
        '<div class="card"><h3><a href="/d/{n}">Pilot {n}</a></h3><p>Tugs</p><p>Berth {n}</p></div>',
    ],
    ids=["linked cards", "directory"],
)
def test_cards_after_an_introduction_stay(item):
    items = "".join(item.format(n=n) for n in range(1, 5))
    assert_exactly(items, site(f"<h1>The harbour</h1>{SHARE}{prose(8)}<div>{items}</div>"))


def excerpts(heading):
    items = "".join(
        f'<div class="item"><h4><a href="/s/{n}">JUNK Toll rises {n}</a></h4>{prose(1, 60 + n)}</div>'
        for n in range(3)
    )
    return f"<h3>{heading}</h3>{items}"


@pytest.mark.parametrize(
    "heading", ["Related posts", "YOU MAY ALSO LIKE", "Das könnte Sie auch interessieren"]
)
def test_cards_after_a_text_go_where_their_heading_calls_them_teasers(heading):
    text = select(site(f"<div><h1>{TITLE}</h1>{prose(9)}{excerpts(heading)}</div>")).text
    assert ("1008" in text, "JUNK" in text, heading in text) == (True, False, False)


def test_cards_that_are_most_of_the_page_stay_whatever_their_heading():
    assert "1062" in select(site(f"<h1>{TITLE}</h1>{SHARE}{excerpts('Recommended posts')}")).text


def test_share_bar_in_each_entry_of_a_live_blog_goes():
    entries = [f'<div class="update"><div>21:0{n}</div>{prose(2, 2 * n)}</div>' for n in range(6)]
    shared = "".join(entry.removesuffix("</div>") + f"{SHARE}</div>" for entry in entries)
    assert_exactly("".join(entries), site(f"<h1>{TITLE}</h1><div>{shared}</div>"))
