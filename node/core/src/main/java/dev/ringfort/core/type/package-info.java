/**
 * CQL's types: their names and stored form, which bytes are values of them, and how those values sort.
 * A value is always the bytes that the native protocol carries.
 */
@NullMarked
package dev.ringfort.core.type;

import org.jspecify.annotations.NullMarked;
