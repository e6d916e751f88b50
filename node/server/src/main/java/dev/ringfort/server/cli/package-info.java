/**
 * The command line: the commands, where their options come from, and how a failure becomes one line and an exit code.
 * Only {@link dev.ringfort.server.cli.Main} touches what belongs to the whole process.
 */
@NullMarked
package dev.ringfort.server.cli;

import org.jspecify.annotations.NullMarked;
