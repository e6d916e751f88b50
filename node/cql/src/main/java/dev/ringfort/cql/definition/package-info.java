/**
 * The statements that change the schema, and the rules for keyspaces, tables and their options.
 * Each is a function from the newest metadata to the next schema, which the metadata log applies.
 */
@NullMarked
package dev.ringfort.cql.definition;

import org.jspecify.annotations.NullMarked;
