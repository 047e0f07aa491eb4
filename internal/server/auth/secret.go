package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// cost is Argon2id's work: KiB of memory, passes and lanes.
type cost struct {
	memory, passes uint32
	lanes          uint8
}

// newCost is the second choice of RFC 9106. Each hash records its own, so this may rise.
var newCost = cost{64 << 10, 3, 4}

const costLayout = "m=%d,t=%d,p=%d"

// hashPassword gives a salted hash, in the PHC string format.
func hashPassword(password string) string { return newCost.hash(password, []byte(rand.Text())) }

// Keyboards differ in how they compose accents, so the password is normalised.
func (c cost) hash(password string, salt []byte) string {
	key := argon2.IDKey([]byte(norm.NFC.String(password)), salt, c.passes, c.memory, c.lanes, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costLayout+"$%s$%s", argon2.Version, c.memory, c.passes, c.lanes, encode(salt), encode(key))
}

// matches takes as long with no hash as with one, so that the time does not tell which names exist.
func matches(password, hash string) bool {
	c, salt, ok := readHash(hash)
	if !ok {
		c = newCost
	}
	return subtle.ConstantTimeCompare([]byte(c.hash(password, salt)), []byte(hash)) == 1
}

func readHash(hash string) (c cost, salt []byte, ok bool) {
	parts := strings.Split(hash, "$")
	if len(parts) != 6 {
		return c, nil, false
	}
	if _, err := fmt.Sscanf(parts[3], costLayout, &c.memory, &c.passes, &c.lanes); err != nil {
		return c, nil, false
	}
	salt, err := base64.RawStdEncoding.DecodeString(parts[4])
	return c, salt, err == nil && c.passes > 0 && c.lanes > 0
}

// NewPassword gives a random password.
func NewPassword() string { return strings.ToLower(rand.Text()) }

// NewToken gives a random API token. Its prefix lets scanners for secrets know it.
func NewToken() string { return "garner_" + NewPassword() }

// hashToken needs no salt and no cost, as a token is 128 random bits.
func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
