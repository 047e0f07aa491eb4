package graphql

import "sync"

// cache keeps what was used lately. When the young entries weigh its capacity, they become the old ones, and the old ones go.
type cache[K comparable, V interface{ weight() int }] struct {
	capacity int

	mu         sync.Mutex
	young, old map[K]V
	weight     int
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, found := c.young[key]
	if !found {
		if value, found = c.old[key]; found {
			c.add(key, value)
		}
	}
	return value, found
}

func (c *cache[K, V]) put(key K, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if value.weight() <= c.capacity {
		c.add(key, value)
	}
}

func (c *cache[K, V]) add(key K, value V) {
	if c.young == nil || c.weight+value.weight() > c.capacity {
		c.young, c.old, c.weight = map[K]V{}, c.young, 0
	}
	c.young[key] = value
	c.weight += value.weight()
}
