import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import javax.tools.ToolProvider;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** Has javac compile a file again and again, and records that: Compile SOURCE RECORDING */
public class Compile {
	public static void main(String[] arguments) throws Exception {
		Path classes = Files.createDirectories(Path.of(arguments[1] + ".classes"));

		try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
			recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
			recording.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
			recording.start();
			for (int i = 0; i < 400; i++)
				ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", classes.toString(), arguments[0]);
			recording.stop();
			recording.dump(Path.of(arguments[1]));
		}
	}
}
