from concurrent.futures import ThreadPoolExecutor
from types import MappingProxyType

import pytest
from markupsafe import Markup

from notifications.content.liquid import (
    LiquidError,
    compile_condition,
    compile_template,
    compile_value,
)
from notifications.content.liquid.filters import FILTERS
from tenants.jsontext import loads

DATA = loads("""{"total": 19.90, "count": "150", "name": "Ana", "none": null, "paid": true,
    "tags": ["a", "b"], "order": {"sum": 1.50}, "limit": 0, "at": "2026-03-01T01:30:00Z",
    "items": [{"n": 1}, {"n": 2}, {"n": 1}], "evil": "<b a='1'>\\n&", "secret": "hunter2"}""")
CONTEXT = {"data": DATA, "recipient": MappingProxyType({"locale": "en"})}


def render(source, html=False, **extra):
    return compile_template(source, html=html).render({**CONTEXT, **extra})


def failure(action, *args):
    with pytest.raises(LiquidError) as caught:
        action(*args)
    return caught.value


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("plain { text }\r\n", "plain { text }\r\n"),
        ("{{ data.total }}\r\n{{ data.paid }}{{ data.none }}", "19.90\r\ntrue"),
        ("{{ data.order }} {{ data.tags }} {{ recipient }}", '{"sum":1.50} a, b {"locale":"en"}'),
        ("{{ data.evil }}", "<b a='1'>\n&"),
        ("{{ data.tags | json }} {{ data.paid | append: data.none }}", '["a","b"] true'),
        ("{{ data.limit }} {{ data.tags.size }} {{ data.tags.last }}", "0 2 b"),
        ("{{ data.no.pe | default: data.nor | default: 'x' }}", "x"),
        ("{% if data.no %}a{% elsif data.count > 99 %}b{% endif %}", "b"),
        ("{% unless data.no %}a{% endunless %}", "a"),
        ("{% case data.no %}{% when 1 %}a{% else %}b{% endcase %}", "b"),
        ("{% case data.count %}{% when 1, 150 %}a{% endcase %}", "a"),
        ("{% for t in data.tags reversed %}{{ forloop.index }}{{ t }}{% endfor %}", "1b2a"),
        ("{% for t in data.tags limit: data.limit %}x{% else %}none{% endfor %}", "none"),
        ("{% for p in data.order %}{{ p[0] }}={{ p[1] }}{% endfor %}", "sum=1.50"),
        ("{% for i in (1..4) offset: 1 %}{% cycle 'x', 'y' %}{% endfor %}", "xyx"),
        ("a {{- 1 -}} b {%- raw %}{{ x }}{% endraw -%} c", "a1b{{ x }}c"),
        ("{% comment %}{{ {% endcomment %}{% # note %}a", "a"),
        ("{% liquid\n # note\n assign a = 2\n echo a | plus: 1\n%}", "3"),
        ("{{ data.items | map: 'n' | uniq | join: '+' }} {{ data.items | sum: 'n' }}", "1+2 4"),
        ("{{ 2.5 | round }} {{ 2.675 | round: 2 }} {{ data.total | times: 3 }}", "3 2.68 59.7"),
        ("{{ 'abcde' | truncate: 5 }} {{ 'a b c' | truncatewords: 2 }}", "abcde a b..."),
        ("{{ 'abab' | replace_last: 'ab', 'xy' }} {{ 'abc' | remove_last: 'a' }}", "abxy bc"),
        ("{{ '<p>a &amp; b</p><script>x</script>' | strip_html }}", "a & b"),
        ("{{ false | default: 1, allow_false: true }}", "false"),
    ],
)
def test_templates_render(source, expected):
    assert render(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "{{ data.order.id }}",
        "{{ data.order.id | date: '%Y' }}",
        "{{ data.order.id | plus: 1 }}",
        "{{ 'a' | append: data.order.id }}",
        "{{ data.none | default: data.order.id }}",
        "{% assign x = data.order.id %}{{ x }}",
        "{% for x in data.order.id %}{% endfor %}",
        "{% for x in (1..data.order.id) %}{% endfor %}",
        "{% cycle data.order.id %}",
    ],
)
def test_using_a_missing_variable_names_it(source):
    error = failure(render, source)
    assert (error.code, str(error)) == (
        "missing_variable",
        "The variable data.order.id is missing.",
    )


@pytest.mark.parametrize("path", ["data.__class__", "data.name.upper", "data.total.text"])
def test_python_attributes_are_out_of_reach(path):
    assert failure(render, "{{ " + path + " }}").code == "missing_variable"


@pytest.mark.parametrize(
    "source",
    [
        "{{ a | safe }}",
        "{{ a | plus }}",
        "{{ a | replace: 'a', new: b }}",
        "{{ a | }}",
        "{{ a",
        "{{ }}",
        "{% if a %}",
        "{% if a %}{% else if b %}{% endif %}",
        "{% include 'x' %}",
        "{% render 'x' %}",
        "{% extends 'x' %}",
    ],
)
def test_syntax_errors_are_found_when_compiling_and_name_the_line(source):
    error = failure(compile_template, "one\n" + source)
    assert error.code == "template_syntax"
    assert "line 2" in str(error)


@pytest.mark.parametrize(
    "expression",
    ["data.secret | plus: 1", "data[data.secret]", "data.secret | format_date", "1 | modulo: 0"],
)
def test_errors_never_quote_the_event(expression):
    assert "hunter2" not in str(failure(render, "{{ " + expression + " }}"))


@pytest.mark.parametrize("name", FILTERS)
def test_no_filter_turns_data_into_markup(name):
    rendered = 0
    for value in ("<i>", "%3Ci%3E", "PGk+", "&lt;i&gt;", ["<i>"], {"<i>": "<i>"}, 1):
        for start in ("v", "captured", "'x'", "'now'", "1"):
            for arguments in ("", ": v", ": 'x', v", ": 1, v", ": captured", ": 'EUR'"):
                source = "{% capture captured %}{{ v }}{% endcapture %}"
                try:
                    text = render(f"{source}{{{{ {start} | {name}{arguments} }}}}", True, v=value)
                except LiquidError:
                    continue
                rendered += 1
                assert "<" not in text
    assert rendered


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ content }}{{ content | strip | append: '<' }}", "<p>Hi</p><p>Hi</p>&lt;"),
        ("{{ data.evil | newline_to_br }}", "&lt;b a=&#39;1&#39;&gt;<br />\n&amp;"),
        ("{{ '&' | escape }}{{ '&amp;' | escape_once }}", "&amp;&amp;"),
        ("{% capture c %}<b>{{ '&' }}</b>{% endcapture %}{{ c }}", "<b>&amp;</b>"),
        ("{% capture c %}{{ '&' }}{% endcapture %}{{ c | url_encode }}", "%26"),
    ],
)
def test_html_is_escaped_exactly_once(source, expected):
    assert render(source, html=True, content=Markup("<p>Hi</p>")) == expected


@pytest.mark.parametrize(
    ("expression", "locale", "expected"),
    [
        ("data.at | format_date: 'long'", "pt-BR", "28 de fevereiro de 2026"),
        ("'2026-03-01' | format_date", "xx-YY", "Mar 1, 2026"),
        ("data.at | format_time: 'short'", "de-XX", "22:30"),
        ("1772328600 | format_datetime: 'short'", "de", "28.02.26, 22:30"),
        ("data.at | format_time: 'short'", "zh-Hant-CN", "晚上10:30"),
        ("'2026-03-01' | format_date: 'long'", "sr-ME", "1. mart 2026."),
        ("data.at | date: '%d %H:%M %s'", "en", "28 22:30 1772328600"),
        ("1234567.8915 | format_number", "de", "1.234.567,8915"),
        ("1000 | format_number", "en", "1,000"),
        ("data.total | format_money: 'EUR'", "de", "19,90\xa0€"),
        ("'0.125' | format_money: 'usd'", "en", "$0.13"),
        ("data.none | format_date", "en", ""),
    ],
)
def test_formats_follow_the_readers_locale_and_zone(expression, locale, expected):
    assert render("{{ " + expression + " }}", locale=locale, timezone="America/Bahia") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("data.count > 100 and recipient.locale == 'en'", True),
        ("data.count >= 150 and data.count <= 150 and data.count == 150", True),
        ("data.count != 150 or data.count < 150", False),
        ("data.total == '19.9'", True),
        ("data.no > 1 or data.no <= 1 or data.none >= 1 or data.none < 1", False),
        ("data.no == nil and data.no == blank and data.tags != empty", True),
        ("data.paid == 1 or data.name == 0", False),
        ("data.tags contains 'a' and data.name contains 'An'", True),
        ("(false and true) or (1..3) contains '2'", True),
        ("data.limit", True),
    ],
)
def test_conditions(source, expected):
    assert compile_condition(source).is_met(CONTEXT) is expected


@pytest.mark.parametrize("operator", ["<", "<=", ">", ">="])
@pytest.mark.parametrize("value", ["data.name", "data.paid", "data.tags"])
def test_ordering_unlike_values_is_an_error(operator, value):
    condition = compile_condition(f"{value} {operator} 1")
    assert failure(condition.is_met, CONTEXT).code == "template_error"


@pytest.mark.parametrize("source", ["true %}x{% if true", "{{ a }}", "a = 1", "a b", "(a", ""])
def test_a_condition_is_one_expression(source):
    assert failure(compile_condition, source).code == "template_syntax"


def test_a_condition_knows_whether_it_reads_the_recipient():
    assert compile_condition("a or data[recipient.id]").mentions_recipient
    assert compile_condition("['recipient'].id").mentions_recipient
    assert not compile_condition("data.recipient == 'recipient'").mentions_recipient


def test_a_lone_output_resolves_to_its_value():
    assert compile_value("{{ data.tags }}").resolve(CONTEXT) == ["a", "b"]
    assert compile_value("user-{{ data.limit }}").resolve(CONTEXT) == "user-0"
    assert failure(compile_value("{{ data.no }}").resolve, CONTEXT).code == "missing_variable"


def test_threads_share_a_template_but_not_its_state():
    template = compile_template("{% assign a = n %}{% for i in (1..500) %}{{ a }}{% endfor %}")
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda n: template.render({"n": n}), range(64)))
    assert texts == [str(n) * 500 for n in range(64)]
