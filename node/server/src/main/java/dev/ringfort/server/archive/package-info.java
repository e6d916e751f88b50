/** Backups as they are stored: their layout and formats, in a folder or in S3, and what may be deleted of them. */
@NullMarked
package dev.ringfort.server.archive;

import org.jspecify.annotations.NullMarked;
