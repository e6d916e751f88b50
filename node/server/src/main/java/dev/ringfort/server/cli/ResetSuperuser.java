package dev.ringfort.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ringfort admin resetsuperuser}. */
@Command(
        name = "resetsuperuser",
        description =
                "Make a role a superuser with a new password, which is typed or piped in. With the nodes' key in --credentials, it needs no login.")
final class ResetSuperuser extends AdminVerb {
    private static final int LONGEST_INPUT = 1024;

    @Parameters(index = "0", paramLabel = "ROLE", description = "It is created if it does not exist.")
    String role = "";

    /** Known only so that no error repeats it. */
    @Parameters(index = "1..*", hidden = true)
    List<String> password = new ArrayList<>();

    @Override
    void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
        if (!password.isEmpty()) {
            throw new UsageException(
                    "no option takes a password, since every user can see a command line; type it or pipe it in");
        }
        client.resetSuperuser(
                node, new Account(role, password(requireNonNull(admin).surroundings())));
    }

    private String password(Surroundings surroundings) {
        try {
            return surroundings.atTerminal()
                    ? ClientOptions.typed("New password of " + role)
                    : Account.lineOf(new String(surroundings.in().readNBytes(LONGEST_INPUT), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the password: " + e.getMessage(), e);
        }
    }
}
