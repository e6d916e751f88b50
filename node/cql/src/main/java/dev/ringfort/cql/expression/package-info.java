/**
 * Terms compiled to expressions: literals, markers, columns and the built-in functions.
 * Types are settled when a term is compiled, so evaluating one only moves bytes.
 */
@NullMarked
package dev.ringfort.cql.expression;

import org.jspecify.annotations.NullMarked;
