// Calls that the compiler inlines, around others that it may not.
package main

type Cart struct{ sum uint64 }

func mix(x uint64) uint64 { return x*6364136223846793005 + x>>7 }

func (cart *Cart) add(price uint64) { cart.sum = mix(cart.sum) ^ price }

//go:noinline
func (cart *Cart) Total(items uint64) {
	for i := uint64(0); i < items; i++ {
		cart.add(i)
	}
}

//go:noinline
func weigh(cart *Cart) {
	cart.Total(1)
	for i := uint64(0); i < 30000000; i++ {
		cart.add(i)
	}
}

// Its call is all that there is of it, so the return address lies outside.
func checkout(cart *Cart) { weigh(cart) }

func main() {
	var cart Cart

	checkout(&cart)
	cart.Total(10000000)
}
