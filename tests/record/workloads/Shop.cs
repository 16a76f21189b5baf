// Shop ROUNDS: works in methods of known names.
using System.Runtime.CompilerServices;

class Shop {
	static long kept;

	[MethodImpl(MethodImplOptions.NoInlining)]
	static void Price() {
		long sum = kept;
		for (int i = 0; i < 200000; i++) sum = sum * 31 + i % 7;
		kept = sum;
	}

	[MethodImpl(MethodImplOptions.NoInlining)]
	static void Checkout() {
		Price();
		kept++;
	}

	static void Main(string[] arguments) {
		Internal.Console.Error.Write("pid " + System.Environment.ProcessId + " runs\n");
		for (long left = long.Parse(arguments[0]); left > 0; left--) Checkout();
	}
}
