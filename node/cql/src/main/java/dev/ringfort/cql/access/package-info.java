/**
 * Who may run what: the permissions that each statement needs, their check, and the statements that change and list
 * roles. The roles themselves are part of the metadata.
 */
@NullMarked
package dev.ringfort.cql.access;

import org.jspecify.annotations.NullMarked;
