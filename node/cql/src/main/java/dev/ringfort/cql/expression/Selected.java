package dev.ringfort.cql.expression;

import dev.ringfort.core.schema.Column;
import java.util.List;

/**
 * A compiled selector.
 *
 * @param columns those that it reads, inside aggregates too, each once
 * @param name of its column in the result, unless it has an alias
 */
public record Selected(Expression expression, List<Column> columns, String name) {}
