"""Written by hand: the full-text index over search blocks, which no model can declare."""

from django.db import migrations

CREATE = {
    "postgresql": [
        # Blocks are read far more cheaply when they need no decompressing.
        "ALTER TABLE notifications_searchblock ALTER terms SET STORAGE EXTERNAL",
        # Blocks are batches already, and every search would have to read a pending list.
        """CREATE INDEX search_block_terms ON notifications_searchblock
        USING gin (array_to_tsvector(string_to_array(btrim(terms), ' ')))
        WITH (fastupdate = off)""",
        # Statistics would have ANALYZE parse every block, and no query needs them.
        "ALTER INDEX search_block_terms ALTER COLUMN 1 SET STATISTICS 0",
    ],
    # SQLite drops a table's triggers when a migration remakes it: make them again after one does.
    "sqlite": [
        """CREATE VIRTUAL TABLE notifications_searchtext USING fts5(terms,
        content=notifications_searchblock, content_rowid=id, detail=none, columnsize=0,
        tokenize="ascii tokenchars '_'")""",
        """CREATE TRIGGER search_block_added AFTER INSERT ON notifications_searchblock BEGIN
        INSERT INTO notifications_searchtext (rowid, terms) VALUES (new.id, new.terms); END""",
        """CREATE TRIGGER search_block_deleted AFTER DELETE ON notifications_searchblock BEGIN
        INSERT INTO notifications_searchtext (notifications_searchtext, rowid, terms)
        VALUES ('delete', old.id, old.terms); END""",
    ],
}
DROP = {
    "postgresql": ["DROP INDEX search_block_terms"],
    "sqlite": [
        "DROP TRIGGER search_block_added",
        "DROP TRIGGER search_block_deleted",
        "DROP TABLE notifications_searchtext",
    ],
}


def running(statements):
    def run(apps, editor):
        for statement in statements[editor.connection.vendor]:
            editor.execute(statement, None)

    return run


class Migration(migrations.Migration):
    dependencies = [("notifications", "0001_initial")]
    operations = [migrations.RunPython(running(CREATE), running(DROP))]
