"""Recognises a row of totals by its label, so that it does not become a recipient."""

import re

_WORDS = """total totals subtotal subtotals sum totale totales totaal totalt summe gesamt
    gesamtsumme gesamtergebnis zwischensumme toplam razem итого всего 合計 合计 总计 總計 総計 합계
    المجموع الإجمالي الاجمالي مجموع إجمالي اجمالي"""
_TOTAL = rf"(?:sub-|sous-)?(?:{'|'.join(_WORDS.split())})"
# Such as `Total due:`, or Excel's `East Total`. An id such as `total-7` is not a label.
_LABEL = re.compile(rf"(?:^|\s){_TOTAL}(?:$|[\s:(=])", re.IGNORECASE)
# A name must be only the label, because `Total Wine` and `Sum Lee` can be customers.
_WHOLE_LABEL = re.compile(rf"(?:grand |sub )?{_TOTAL}[\W\d]*", re.IGNORECASE)


def is_label(field: str, cell: str) -> bool:
    """Whether the cell that provides this recipient field says "Total" or the like."""
    return bool(_WHOLE_LABEL.fullmatch(cell) if field == "name" else _LABEL.search(cell))
