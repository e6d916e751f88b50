/**
 * From the text of a statement to its syntax tree, with errors that say where and why.
 * Nothing here needs a schema. Syntax that is CQL but is not served is refused by name.
 */
@NullMarked
package dev.ringfort.cql.syntax;

import org.jspecify.annotations.NullMarked;
