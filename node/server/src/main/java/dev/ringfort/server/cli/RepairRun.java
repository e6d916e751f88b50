package dev.ringfort.server.cli;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Repair;
import dev.ringfort.admin.TableSelection;
import dev.ringfort.server.shell.Printable;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** {@code admin repair}: has a node repair some tables, and shows how far it has got while it waits. */
record RepairRun(AdminClient client, InetSocketAddress node, PrintWriter out) {
    private static final int SECONDS_BETWEEN_REPORTS = 2;

    /** Gives whether all of every table is now repaired. */
    boolean run(TableSelection tables, boolean full) throws AdminException {
        List<Repair> repairs;
        try (var timer = Executors.newSingleThreadScheduledExecutor()) {
            var _ = timer.scheduleWithFixedDelay(
                    this::showProgress, SECONDS_BETWEEN_REPORTS, SECONDS_BETWEEN_REPORTS, TimeUnit.SECONDS);
            repairs = client.repair(node, tables, full);
        }
        for (Repair repair : repairs) {
            out.println(Printable.of("%s.%s: %s, %s compared, %s sent"
                    .formatted(
                            repair.keyspace(),
                            repair.table(),
                            repair.obstacle() == null ? "repaired" : "not wholly repaired (" + repair.obstacle() + ")",
                            Columns.size(repair.comparedBytes()),
                            Columns.size(repair.sentBytes()))));
        }
        out.flush();
        return repairs.stream().allMatch(repair -> repair.obstacle() == null);
    }

    private void showProgress() {
        try {
            for (Repair repair : client.repairProgress(node)) {
                out.println(Printable.of("%s.%s: %s of %s compared"
                        .formatted(
                                repair.keyspace(),
                                repair.table(),
                                Columns.percent((double) repair.comparedBytes() / Math.max(1, repair.totalBytes())),
                                Columns.size(repair.totalBytes()))));
            }
        } catch (AdminException failure) {
            out.println("No progress is known: " + failure.getMessage());
        }
        out.flush();
    }
}
