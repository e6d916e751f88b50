package dev.ringfort.cql.syntax;

/** What a write does to one column. */
public sealed interface Change {
    String column();

    /** {@code c = value}, or a column of an INSERT. */
    record Assign(String column, Term value) implements Change {}

    /** {@code c = c + value}, or {@code c += value}. */
    record Add(String column, Term value) implements Change {}

    /** {@code c = value + c}. */
    record Prepend(String column, Term value) implements Change {}

    /** {@code c = c - value}, or {@code c -= value}. */
    record Subtract(String column, Term value) implements Change {}

    /** {@code c[key] = value}. */
    record AssignElement(String column, Term key, Term value) implements Change {}

    /** {@code c.field = value}; with null, also {@code DELETE c.field}. */
    record AssignField(String column, String field, Term value) implements Change {}

    /** {@code DELETE c}. */
    record Delete(String column) implements Change {}

    /** {@code DELETE c[key]}. */
    record DeleteElement(String column, Term key) implements Change {}
}
