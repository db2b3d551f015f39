/** Which hosts and IP addresses belong to the public internet. */
import ipaddr from "ipaddr.js"
import { domainToASCII } from "node:url"

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3")

export const isAddress = (host: string): boolean => ipaddr.isValid(host)

/** An IPv4 address wrapped in IPv6 is judged as the IPv4 address. What is no address at all is not public. */
export const isPublicAddress = (address: string): boolean => {
  if (!isAddress(address)) return false
  const parsed = ipaddr.process(address)
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6))
}

/** Lower case, without an IPv6 literal's brackets or a final dot. */
export const bareHost = (hostname: string): string => hostname.toLowerCase().replace(/^\[|\]$|\.+$/g, "")

/** Names that are reserved for a machine itself or its own network. */
export const isLocalName = (host: string): boolean => /(^|\.)(localhost|local|internal)$/.test(host)

/** One spelling for each host: an IPv4 address wrapped in IPv6 is the IPv4 address. */
const canonical = (hostname: string): string => {
  const host = bareHost(hostname)
  return isAddress(host) ? ipaddr.process(host).toString() : domainToASCII(host)
}

/** A list entry is a host, with or without a port, or `*.domain`. An entry written as a URL stands for its host. */
export const isListed = (url: URL, entries: ReadonlyArray<string>): boolean =>
  entries.some((entry) => {
    const authority = entry.trim().replace(/^\w+:\/\/|\/.*/g, "")
    // A scheme with no default port, so that ":80" is kept.
    const listed = URL.parse(`host://${ipaddr.IPv6.isValid(authority) ? `[${authority}]` : authority}`)
    const port = url.port || (url.protocol === "https:" ? "443" : "80")
    if (listed === null || (listed.port !== "" && listed.port !== port)) return false
    const [pattern, host] = [canonical(listed.hostname), canonical(url.hostname)]
    return pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern
  })
