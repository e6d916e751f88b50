package dev.ringfort.cql.expression;

import dev.ringfort.core.schema.Column;
import java.util.List;

/**
 * A compiled selector.
 *
 * @param columns those that it reads, inside aggregates too, each once
 */
public record Selected(Expression expression, List<Column> columns) {}
