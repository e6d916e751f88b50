package dev.ringfort.server.cli;

import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParentCommand;

/** A verb of {@code ringfort admin} that is a class of its own. */
abstract class AdminVerb implements Callable<Integer> {
    @ParentCommand
    @Nullable
    AdminCommand admin;

    abstract void run(AdminClient client, InetSocketAddress node, PrintWriter out)
            throws AdminException, InterruptedException;

    @Override
    public final Integer call() throws AdminException, InterruptedException {
        try (var client = requireNonNull(admin).client()) {
            run(client, admin.node(), admin.out());
            return ExitCode.OK;
        }
    }
}
