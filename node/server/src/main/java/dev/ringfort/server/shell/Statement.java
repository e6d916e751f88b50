package dev.ringfort.server.shell;

/**
 * One CQL statement or shell command, from its first word up to, but without, its semicolon.
 *
 * @param line where it begins, counted from 1
 */
record Statement(String text, int line) {}
