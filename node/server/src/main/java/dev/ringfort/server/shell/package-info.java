/**
 * The CQL shell: it splits what is typed or read into statements, sends them through the Apache Java driver, and
 * prints the answers as tables. It knows a node only as a client does.
 */
@NullMarked
package dev.ringfort.server.shell;

import org.jspecify.annotations.NullMarked;
