package dev.ringfort.e2e.load;

import java.util.Collections;
import java.util.List;

/** The columns of the rows. The series has the same partition key, and the first of the columns. */
public enum Shape {
    SMALL(new Field.Bigint(), Collections.nCopies(5, new Field.Blob(34))),
    TEXT(new Field.Text(36), Collections.nCopies(5, new Field.Text(34))),
    MANY_COLUMNS(new Field.Bigint(), Collections.nCopies(50, new Field.Bigint())),
    COLLECTIONS(
            new Field.Bigint(),
            List.of(new Field.MapTo(new Field.Text(16), 10), new Field.ListOf(new Field.Bigint(), 10))),
    LARGE_VALUES(new Field.Bigint(), List.of(new Field.Blob(16 << 10)));

    @SuppressWarnings("ImmutableEnumChecker") // Fields are records, and the lists cannot be changed.
    final Field key;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<Field> columns;

    Shape(Field key, List<Field> columns) {
        this.key = key;
        this.columns = columns;
    }
}
