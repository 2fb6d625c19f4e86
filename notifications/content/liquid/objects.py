"""Renders an object whose values are templates."""

from collections.abc import Mapping
from typing import Any

from .compiler import compile_template
from .limits import byte_length, check_size, shared_time_budget


def render_object(sources: Mapping[str, str], context: Mapping[str, Any]) -> dict[str, str]:
    """The values share the limits on time and size, so that more keys do not allow more work."""
    rendered, size = {}, 0
    with shared_time_budget():
        for key, source in sources.items():
            rendered[key] = compile_template(source).render(context)
            size += byte_length(rendered[key])
            check_size(size)
    return rendered
