/**
 * The admin API of a node: its paths, the records that travel as JSON, and a client.
 * The server, the command line and the operator all share it, so it depends on no other module.
 * Readers ignore fields that they do not know, so an operator and a node of different releases can talk.
 */
@NullMarked
package dev.ringfort.admin;

import org.jspecify.annotations.NullMarked;
