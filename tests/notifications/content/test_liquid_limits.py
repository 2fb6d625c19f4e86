import time
import tracemalloc

import pytest

from notifications.content.liquid import LiquidError, TimeBudget, compile_template

DEADLINE = 0.05
CONTEXT = {
    "text": "a" * 500_000,
    "words": "ab " * 1_000_000,
    "tags": "<a " * 100_000,
    "objects": [{"text": "a" * 100_000}],
}
HUGE = "(1..9999999999)"


def repeated(body, times=99_999):
    return f"{{% for i in (1..{times}) %}}{body}{{% endfor %}}"


RUNAWAYS = {
    **{
        f"range {name}": f"{{{{ {HUGE} | {name} }}}}"
        for name in ("join", "sum", "size", "reverse", "sort")
    },
    "range contains": f"{{% if {HUGE} contains 'a' %}}{{% endif %}}",
    "range offset": f"{{% for i in {HUGE} offset: 9999999990 %}}{{% endfor %}}",
    "offsets": repeated("{% for j in (1..99999) offset: 99999 %}{% endfor %}"),
    "replace": "{{ text | replace: 'a', text }}",
    "replace nothing": "{{ text | replace: '', text }}",
    "join": "{{ (1..9999) | join: text }}",
    "append": "{% assign s = 'a' %}" + repeated("{% assign s = s | append: s %}"),
    "capture": "{% assign s = 1 %}" + repeated("{% capture s %}{{ s }}{{ s }}{% endcapture %}"),
    "concat": "{% assign a = (1..2) %}" + repeated("{% assign a = a | concat: a %}"),
    "references": "{% assign a = objects %}" + "{% assign a = a | concat: a %}" * 15 + "{{ a }}",
    "variables": "".join(f"{{% assign v{n} = text | append: {n} %}}" for n in range(200)),
    "json": "{{ '\"'" + " | json" * 60 + " }}",
    "base64": "{{ text" + " | base64_encode" * 60 + " }}",
    "times": "{% assign n = 9 %}" + repeated("{% assign n = n | times: n %}"),
    "round": "{{ '1e999999999' | round: 999999999 }}",
    "exponent": "{{ '1e999999999' | plus: 1 }}",
    "money": "{{ '1e999999999' | format_money: 'EUR' }}",
    "split letters": "{{ text | split: '' }}",
    "split words": "{{ words | split: ' ' }}",
    "loops in sequence": repeated("") * 50,
    "nested loops": repeated(repeated(repeated(""))),
    "tablerow": "{% tablerow i in (1..99999) %}" * 3 + "{% endtablerow %}" * 3,
    "output": repeated("{{ text }}"),
    "date width": "{{ 'now' | date: '%999999999Y' }}",
    "date format": "{{ 'now' | date: text }}",
    "nested blocks": "{% if a %}" * 5000 + "{% endif %}" * 5000,
    "nested groups": "{% if " + "(" * 1500 + "a" + ")" * 1500 + " %}{% endif %}",
    "nested paths": "{{ " + "a[" * 2000 + "a" + "]" * 2000 + " }}",
    "long expression": "{% if " + "(" * 200_000 + " %}",
    "strip_html": repeated("{% assign s = tags | strip_html %}"),
    "uniq": repeated("{% assign a = (1..20000) | uniq %}"),
    "source": "a" * 300_000,
}
UNCLOSED = {
    "outputs": "{{" * 100_000,
    "spaces": "{% a" + " " * 200_000,
    "raw": "{% raw %}" * 25_000,
    "comments": "{% comment %}" * 15_000,
    "liquid": "{% liquid a" + " " * 200_000 + "b %}",
}


def stop(source):
    with pytest.raises(LiquidError) as caught:
        compile_template(source).render(CONTEXT)
    return caught.value


@pytest.mark.parametrize("name", [*RUNAWAYS, *UNCLOSED])
def test_a_runaway_template_stops_quickly_in_little_memory(name, settings):
    settings.TIDINGS_MAX_RENDER_SECONDS = DEADLINE
    source = (RUNAWAYS | UNCLOSED)[name]

    started = time.thread_time()
    error = stop(source)
    assert time.thread_time() - started < DEADLINE + 0.4
    assert error.code == ("template_limit" if name in RUNAWAYS else "template_syntax")

    tracemalloc.start()
    try:
        stop(source)
        assert tracemalloc.get_traced_memory()[1] < 32 * 1024 * 1024
    finally:
        tracemalloc.stop()


def test_loops_share_one_iteration_limit(settings):
    settings.TIDINGS_MAX_LOOP_TURNS = 10
    assert compile_template(repeated("x", 5) * 2).render({}) == "x" * 10
    assert "loop turns (10)" in str(stop(repeated("x", 5) + repeated("x", 6)))


def test_output_is_counted_in_bytes(settings):
    settings.TIDINGS_MAX_RENDERED_BYTES = 10
    assert compile_template(repeated("é", 5)).render({}) == "é" * 5
    assert "rendered output (10 bytes)" in str(stop(repeated("é", 6)))


def test_a_field_longer_than_the_output_limit_can_be_cut():
    assert compile_template("{{ words | strip | truncate: 5 }}").render(CONTEXT) == "ab..."


def test_waiting_does_not_count_against_the_deadline(settings):
    class Slow(dict):
        def __getitem__(self, key):
            time.sleep(2 * DEADLINE)
            return super().__getitem__(key)

    template = compile_template("{{ a | upcase }}")
    settings.TIDINGS_MAX_RENDER_SECONDS = DEADLINE
    assert template.render(Slow(a="a")) == "A"


def test_a_time_budget_is_shared_and_outlasts_one_runaway(settings):
    settings.TIDINGS_MAX_RENDER_SECONDS = DEADLINE
    budget, harmless = TimeBudget(), compile_template("{{ 1 | plus: 1 }}")
    runaway = repeated("{% assign a = (1..200) | uniq %}")
    compile_template(runaway)

    with budget:
        stop(runaway)
    with budget:
        assert harmless.render({}) == "2"
        errors = [stop(runaway) for _ in range(100)]

    assert "for one event (0.1 s)" in str(errors[-1])
    assert budget.spent < 10 * DEADLINE
    assert harmless.render({}) == "2"
