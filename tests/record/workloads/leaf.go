// Spends its time in a function that has no frame, three quarters of it for parse.
package main

var kept int

//go:noinline
func leaf(rounds int) (sum int) {
	for i := 0; i < rounds; i++ {
		sum = sum*31 + i
	}
	return
}

//go:noinline
func parse() { kept += leaf(300000000) }

//go:noinline
func render() { kept += leaf(100000000) }

func main() {
	parse()
	render()
}
