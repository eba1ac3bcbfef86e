"""What agents come for stays, though it looks little like prose. What is shown to be furniture goes."""

import json

import pytest

from tests.convert.html.main_content.sites import PRODUCT, TITLE, assert_exactly, links, prose, select, site
from tests.convert.pages import markdown, read
from webporter.convert.html.main_content.names import read_name

SHARE = f'<div class="share-bar">{links("JUNK Share", 3)}</div>'
DETAILS = {
    "lead": "<p>Four months after its engine failed, the boat is back, but the fares will rise in June.</p>",
    "short lead": '<div class="standfirst">Fares will rise in June.</div>',
    "caption": '<div class="photo"><img src=a.png><div class="caption">The Heron in dry dock.</div></div>',
    "figure": "<figure><img src=a.png><figcaption>Crossings doubled since 2019.</figcaption></figure>",
    "verdict": '<div class="verdict"><h3>Our verdict</h3><div class="score">8/10</div>'
    "<h4>For</h4><ul><li>Quiet<li>Quick</ul><h4>Against</h4><ul><li>No café</ul></div>",
    "event": '<div class="details"><div><span>When</span><div>9 May, 19:30</div></div>'
    "<div><span>Where</span><div>Customs House</div></div><div>Entry £3</div></div>",
    "terms": '<div class="entry-meta"><dl><dt>Salary<dd>£31,000<dt>Closes<dd>2 July</dl></div>',
    "ingredients": '<div class="x"><h2>Take</h2><div>200 g rye</div><div>1 egg</div><div>Salt</div></div>',
    "key points": '<aside class="key-facts"><h3>In brief</h3><ul><li>It cost £2 million.'
    "<li>The ferry takes 40 cars.</ul></aside>",
    "labelled values": "<aside><div>Salary</div><div>£31,000</div><div>Visa</div><div>None</div></aside>",
    "score": '<header><div><a href="/t/1">Heron</a></div><div>2</div><div>1</div>'
    '<div><a href="/t/2">Curlew</a></div></header>',
    "dishes": '<div class="menu"><div class="menu-item">Eel pie £14</div><div>Sprats £5</div></div>',
    "share price": '<div class="share-price">FERRY 412p</div>'
    '<div class="next-steps"><p>A vote on 4 June.</p></div>',
    "amendment": "<footer><p>This article was amended on 4 May: it cost £4m, not £40m.</p></footer>",
    "recipe": '<div class="recipe-meta"><div>Baking time 45 min</div><div>Serves 12</div></div>',
    "address": '<p>Email: <a href="mailto:quay@harbour.example">quay@harbour.example</a></p>',
    "correction": '<div class="correction"><p>Correction: it was built in 1987, not 1978.</p></div>',
    "sources": '<h2>Sources</h2><ol><li><a href="https://port.example/a">Annual report of the port, 2024</a>'
    '<li><a href="https://yard.example/b">Survey of the hull</a></ol>',
}


@pytest.mark.parametrize("place", ["before", "within", "after"])
@pytest.mark.parametrize("name", DETAILS)
def test_details_of_an_article_stay(name, place):
    parts = dict.fromkeys(["before", "within", "after"], "") | {place: DETAILS[name]}
    text = f'<div class="article-body">{prose(4)}{parts["within"]}{prose(4, 4)}</div>'
    page = site(f"<article><h1>{TITLE}</h1>{SHARE}{parts['before']}{text}{parts['after']}{SHARE}</article>")
    assert_exactly(DETAILS[name] + prose(8), page)


@pytest.mark.parametrize(
    "furniture",
    [
        '<p><b>Read more:</b> <a href="/b">JUNK Bridge toll rises for the third year running</a></p>',
        '<p>Lesen Sie auch: <a href="/b">JUNK Die Brückenmaut steigt zum dritten Mal in Folge</a></p>',
        '<div class="newsletter"><p>JUNK Get the news of the river in your inbox.</p></div>',
        "<div><p>JUNK Hier steht ein externer Inhalt. Mit der Anzeige sind Sie einverstanden.</p></div>",
        '<div class="x"><h5>Related: <a href="/b">JUNK Bridge toll rises for the third year</a></h5></div>',
        f'<div class="related"><h3>JUNK More on this</h3>{links("JUNK Ferry news", 3)}</div>',
    ],
    ids=["teaser", "German teaser", "newsletter", "German consent", "heading", "related"],
)
def test_furniture_inside_an_article_goes(furniture):
    assert_exactly(
        prose(8), site(f'<h1>{TITLE}</h1><div class="story">{prose(4)}{furniture}{prose(4, 4)}</div>')
    )


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        ({"@type": "Product", "offers": {"price": "1299.50"}}, "$1,299.50"),
        ({"@type": "Product", "offers": [{"price": 1299.5}]}, "1.299,50 €"),
        ({"@graph": [{"@type": "Product", "offers": {"lowPrice": 40.0}}]}, "From 40 kr"),
        ({"@type": "Product", "aggregateRating": {"ratingValue": 4.6}}, "4.6 of 5"),
        ({"@type": "Event", "location": {"@type": "Place", "name": "Customs House"}}, "At Customs House"),
    ],
)
def test_what_structured_data_names_stays_wherever_it_is_shown(data, shown):
    page = site(f"<h1>{TITLE}</h1>{prose(14)}", f'<aside class="sidebar"><div>{shown}</div></aside>')
    assert shown not in select(page).text
    assert shown in select(page, head=f'<script type="application/ld+json">{json.dumps(data)}</script>').text


@pytest.mark.parametrize(
    "data", ["{", "[[1, null]]", '{"@type": [{}], "price": null}', '{"price": "("}', "[" * 9000]
)
def test_broken_structured_data_changes_nothing(data):
    page = site(f"<h1>{TITLE}</h1>{prose(8)}")
    assert select(page, head=f'<script type="application/ld+json">{data}</script>').html == select(page).html


def test_second_copy_of_a_caption_goes_and_the_first_stays():
    caption = "The Heron lies in dry dock while her second engine is replaced and her hull is painted."
    figure = f"<figure><img src=a.png><figcaption>{caption}</figcaption></figure>"
    text = select(article(within=figure * 2)).text
    assert text.count(caption) == 1


def test_answers_keep_their_authors_and_the_accepted_mark():
    answers = "".join(
        f'<div class="answer">{"<p data-accepted>Accepted answer</p>" * (n == 1)}'
        f'<div class="post-text">{prose(2, 2 * n)}</div>'
        f'<div class="author"><a href="/u/{n}">pilot{n}</a> <time>{n + 1} May 2019</time></div></div>'
        for n in range(4)
    )
    assert_exactly(answers, site(f'<h1>{TITLE}</h1><div class="question">{prose(2, 20)}</div>{answers}'))


def comments(count):
    replies = "".join(
        f'<div class="comment"><div class="comment-text">{prose(1, 50 + n)}</div></div>' for n in range(count)
    )
    return f'<section id="comments">{replies}</section>'


@pytest.mark.parametrize(
    "head",
    [
        '<script type="application/ld+json">{"@type": "DiscussionForumPosting"}</script>',
        '<link rel="canonical" href="https://gazette.example/forum/ferry-returns">',
        '<meta property="og:url" content="https://gazette.example/ferry/issues/12">',
    ],
)
def test_comments_stay_in_a_thread(head):
    page = site(
        f'<article><h1>{TITLE}</h1><div class="entry-content">{prose(12)}</div></article>', comments(3)
    )
    assert "1052" not in select(page).text
    assert "1052" in select(page, head=head).text


def test_comments_stay_where_the_page_has_little_else():
    assert_exactly(comments(6), site(f"<h1>{TITLE}</h1><p>A link to the story.</p>{comments(6)}"))


@pytest.mark.parametrize(("published", "stays"), [(None, True), ("2024-05-09", False)])
def test_dateline_goes_only_where_the_reply_gives_the_date(published, stays):
    byline = '<div class="post-meta">9 May 2024</div>'
    head = f'<meta property="article:published_time" content="{published or ""}">'
    page = site(f'<article><h1>{TITLE}</h1>{byline}<div class="entry-content">{prose(8)}</div></article>')
    document = read(f"<title>{TITLE}</title>{head}{page}", content="main")
    assert (document.published, "9 May 2024" in document.text) == (published, stays)


def test_list_of_product_cards_is_no_menu():
    cards = "".join(
        f'<li class="product"><div><a href="/p/{n}"><img src={n}.png></a>'
        f'<h3><a href="/p/{n}">Canvas deck shoe with a rope sole, model {n}</a></h3>'
        f'<div class="price">${40 + n}.00</div></div></li>'
        for n in range(40)
    )
    assert_exactly(cards, site(f'<h1>Deck shoes</h1><div>{prose(1)}</div><ul class="products">{cards}</ul>'))


def test_cards_keep_their_own_details():
    details = [
        f'<div class="author">Pilot {n}</div><div><a href="/t/{n}">{n + 3} min</a></div>' for n in range(8)
    ]
    cards = "".join(
        f'<div class="card"><h3>Crossing {n}</h3>{prose(1, n)}{own}</div>' for n, own in enumerate(details)
    )
    assert_exactly("".join(details), site(f"<h1>Crossings</h1><div>{cards}</div>"))


def test_measurements_between_panels_stay():
    sizes = (
        "<div><div><div>Weight</div><div>218 g</div></div><div><div>Depth</div><div>8.2 mm</div></div></div>"
    )
    panels = [f'<section class="{name}">{prose(2, 3 * n)}</section>' for n, name in enumerate("abcd")]
    share = '<div class="share"><a href="/s">JUNK</a></div>'
    assert_exactly(
        sizes, site(f"<h1>Deck radio</h1>{share}{''.join(panels[:2])}{sizes}{''.join(panels[2:])}")
    )


@pytest.mark.parametrize(
    "name", ["responsive-box", "complete-guide", "seitenkopf", "item__adF2E", "top-[--nav-height]"]
)
def test_name_that_only_looks_like_furniture_is_none(name):
    assert read_name("div", name).kinds == 0


@pytest.mark.parametrize("above", ["", "<h1>Tide table</h1>", "<p>Welcome to the harbour.</p>"])
def test_a_page_that_is_only_a_frame_keeps_the_link_to_it(above):
    menu = "".join(f"<li><a href=/{name}>{name}</a>" for name in ("Home", "Berths", "Tides", "Contact"))
    html = f"<nav><ul>{menu}</ul></nav>{above}<iframe src=/tides/table.html></iframe><footer>© 2026</footer>"
    assert "/tides/table.html" in markdown(html, content="main")


def article(above="", below_headline="", within="", after=""):
    text = f'<div class="entry-content">{prose(5)}{within}{prose(5, 5)}</div>'
    return above + site(f"<article><h1>{TITLE}</h1>{below_headline}{SHARE}{text}{after}</article>")


@pytest.mark.parametrize(
    ("place", "line"),
    [
        ("above", "This guide is no longer maintained."),
        ("above", "Data Explorer is deprecated."),
        ("above", "You are reading about an old version of Ferryq."),
        ("above", "This repository has been archived by its owner."),
        ("above", "Dieser Artikel ist älter als ein Jahr."),
        ("below_headline", "This article is more than 6 years old"),
        ("after", "Subscribe to continue reading."),
        ("after", "La suite est réservée aux abonnés."),
    ],
)
@pytest.mark.parametrize("name", ["x", "promo-banner"])
def test_caveat_about_the_page_stays(place, line, name):
    assert_exactly(line, article(**{place: f'<div class="{name}"><p>{line}</p></div>'}))


def test_caveat_about_the_browser_goes():
    assert_exactly(prose(10), article(above="<div>JUNK Your browser is no longer supported.</div>"))


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("", "By The Harbour Desk"),
        ("", "Von Redaktion Hafen"),
        ("", "Harbour Desk"),
        ('<meta name="author" content="Harbour Desk">', "Harbour Desk, at the quay"),
        (
            '<script type="application/ld+json">{"author": [{"name": "Harbour Desk"}]}</script>',
            "Harbour Desk",
        ),
    ],
)
def test_author_stays(head, line):
    page = article(below_headline=f'<div class="author"><a href="/staff">{line}</a></div>')
    assert line in select(page, head=head).text


def test_list_of_links_that_ends_a_sentence_stays():
    announced = (
        f"<p>From Monday the ferry will call at each of these quays along the river:</p>{links('Quay', 4)}"
    )
    assert_exactly(announced, article(within=announced))


def test_list_of_names_under_a_heading_stays():
    crew = f"<h2>The crew</h2>{links('Pilot', 5)}"
    assert_exactly(crew, article(within=crew))


def test_references_stay_though_each_links_back():
    note = (
        '<li><a href="#r{0}">^</a> <a href="https://port.example/{0}">Report of the port, part {0}</a></li>'
    )
    references = f"<ol>{''.join(map(note.format, range(3)))}</ol>"
    assert_exactly(references, article(within=references))


@pytest.mark.parametrize(
    ("before", "copies"), [("", 1), ("<p>The first draft read:</p>", 2), ("<p>The line</p>", 2)]
)
def test_pull_quote_goes_unless_a_sentence_leads_to_it(before, copies):
    quoted = "The ferry crossed the river 1002 times on Monday"
    assert select(article(within=f"{before}<blockquote>{quoted}</blockquote>")).text.count(quoted) == copies


def test_note_in_an_articles_own_footer_stays():
    note = "Korrektur: In einer früheren Version war von 12 Millionen die Rede."
    assert_exactly(note, article(after=f"<footer><p>{note}</p></footer>"))


@pytest.mark.parametrize(
    "parts",
    [
        {"after": '<div class="post-footer">Posted by Harbour Desk on 17 May 2024</div>'},
        {"below_headline": '<div class="footer"><time>17 May 2024</time></div>'},
    ],
    ids=["after", "before"],
)
def test_date_that_no_metadata_gives_stays_wherever_the_byline_is(parts):
    assert_exactly("17 May 2024", article(**parts))


def test_privacy_policy_keeps_what_it_says_of_newsletters():
    clause = "Wenn Sie den Newsletter abonnieren, speichern wir mit Ihrer Einwilligung Ihre E-Mail-Adresse."
    page = article(within=f"<p>{clause}</p>")
    assert (clause in select(page).text, clause in select(page, "Datenschutzerklärung").text) == (False, True)


def test_links_to_files_are_no_teasers():
    forms = '<ul><li><a href="/a.pdf">Mooring permit</a><li><a href="/b.PDF?v=2">Complaint form</a></ul>'
    assert_exactly(forms, article(within=forms))


def test_paragraph_about_social_media_stays():
    about = (
        "<p>The crew answers on Facebook and Instagram, and by e-mail, within a day of each crossing. "
        "Since the winter repairs it has had 412 messages, and most ask about the fares for cars, bicycles "
        "and dogs, which the harbour board will set at its meeting in June.</p>"
    )
    assert_exactly(about, article(within=about))


def test_price_above_a_products_name_stays():
    page = site(f'<div class="x"><div>$84.50 + shipping</div></div><h1>Deck shoe</h1><div>{prose(8)}</div>')
    assert "$84.50" in select(page, head=PRODUCT).text


@pytest.mark.parametrize("name", ["product-subscription", "promo"])
def test_products_other_offer_stays_with_its_label(name):
    terms = "Save 20% and get free shipping on every order. Every fifth delivery comes with a spare lace."
    offers = f'<div class="{name}"><div><div>Subscribe and Save</div><div>$30.39</div></div>{terms}</div>'
    page = site(f"<h1>Deck shoe</h1><div>$37.99</div>{offers}<div>{prose(3)}</div>")
    text = select(page, head=PRODUCT).text
    assert "Subscribe and Save$30.39" in text
    assert terms in text


def test_box_with_a_deadline_stays_on_a_short_page():
    box = '<div class="cta"><div>Book by 28 November; there are 12 places.</div></div>'
    assert "12 places" in select(site(f"<h1>Knots for beginners</h1><div>{prose(3)}</div>{box}")).text


def test_advert_with_a_number_goes_beside_a_story():
    assert "JUNK" not in select(article(after='<div class="cta">JUNK Why 1,000 teams choose us</div>')).text


def test_reviews_of_a_product_stay_though_named_as_comments():
    review = '<div class="comment"><p>Pair {n} wore through at the heel after {n} weeks on deck.</p></div>'
    reviews = "".join(review.format(n=n) for n in (3, 7))
    page = site(f'<h1>Deck shoe</h1><div>{prose(12)}</div><div id="comments">{reviews}</div>')
    also_article = '<script type="application/ld+json">{"@type": "Article"}</script>'  # As shop plug-ins say.
    assert select(page, head=PRODUCT + also_article).text.count("wore through") == 2


def test_caption_about_social_networks_stays():
    figure = "<figure><img src=a.png><figcaption>Facebook and Instagram were down</figcaption></figure>"
    assert_exactly(figure, article(below_headline=figure))


def test_long_drop_down_goes_and_a_products_variants_stay():
    def options(label, count):
        return "<div><select>" + "".join(f"<option>{label} {n}" for n in range(count)) + "</select></div>"

    panels = f"<h1>Deck shoe</h1>{SHARE}{options('Size', 12)}<div>{prose(3)}</div>{options('Country', 200)}"
    text = markdown(site(f"{panels}<div>{prose(3, 3)}</div>"), content="main")
    assert ("Size 11" in text, "Country" in text) == (True, False)
