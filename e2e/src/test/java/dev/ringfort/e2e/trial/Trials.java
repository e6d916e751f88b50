package dev.ringfort.e2e.trial;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command. It exits with 0 if everything held, with 1 if not, and with 2 if the trial could not be made. */
@Command(
        name = "e2e/trial",
        scope = ScopeType.INHERIT,
        showDefaultValues = true,
        sortOptions = false,
        exitCodeOnExecutionException = 2,
        subcommands = {
            KillsTrial.class,
            FlipsTrial.class,
            FullDiskTrial.class,
            MemoryTrial.class,
            AmplificationTrial.class,
            AbsenceTrial.class,
            DistanceTrial.class,
            FrozenTrial.class,
            GrowthTrial.class,
            RetriesTrial.class,
            SoakTrial.class,
            SpeedTrial.class,
            CacheTrial.class,
            TlsTrial.class
        },
        description = "Starts real nodes, puts them through a trial, and checks every answer.")
final class Trials {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    static void main(String[] arguments) {
        System.exit(new CommandLine(new Trials())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }
}
