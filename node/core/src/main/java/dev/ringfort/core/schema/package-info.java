/**
 * Keyspaces, tables and columns as immutable values, and their stored form.
 * The rules for changing them belong to the statements that do so.
 */
@NullMarked
package dev.ringfort.core.schema;

import org.jspecify.annotations.NullMarked;
