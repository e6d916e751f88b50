/** Takes the backups that resources ask for, keeps to their schedules, and restores a new cluster. The nodes move the data. */
@NullMarked
package dev.ringfort.operator.backup;

import org.jspecify.annotations.NullMarked;
