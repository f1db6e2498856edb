// Copyright (c) 2024 Acme. Licensed under the MIT licence.

using System;
using System.Collections.Generic;

namespace Acme.Shop
{
    /// <summary>
    /// Holds the <see cref="Item"/> objects that a customer wants.
    /// </summary>
    [Serializable]
    public class Cart : Basket, IDisposable
    {
        public const int MaxItems = 50;
        private readonly List<Item> _items = new();

        public event EventHandler Changed;

        public Cart(Customer owner)
        {
            Owner = owner;
        }

        /// <summary>Who pays.</summary>
        public Customer Owner { get; }

        public Item this[int index] => _items[index];

        #region Totals
        /// <summary>Adds up the prices.</summary>
        /// <param name="taxRate">Between 0 and 1.</param>
        [Pure]
        public decimal Total(
            decimal taxRate,
            bool rounded = true)
        {
            decimal Gross(Item item)
            {
                return item.Price * (1 + taxRate);
            }
            return _items.Sum(Gross);
        }
        #endregion

#if DEBUG
        void Dump() => Console.WriteLine(_items.Count);
#endif

        public static Cart operator +(Cart cart, Item item) => cart.With(item);

        [Obsolete]
        protected internal class Receipt
        {
            [JsonProperty("id")]
            public string Number { get; set; }
        }
    }

    interface IPriced
    {
        decimal Price();
    }

    public record Item(string Name, decimal Price);

    public enum Size { Small, Large }

    public delegate void Notify(string message);
}
